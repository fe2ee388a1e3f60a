// The baseline for reports per second. It parses nothing, and answers each line with `ok`.
import { createServer } from "node:net";

const OK = '{"id":"","result":{"type":"ok"}}\n';

createServer((socket) => {
  socket.on("data", (chunk) => {
    for (let end = chunk.indexOf(10); end !== -1; end = chunk.indexOf(10, end + 1)) {
      socket.write(OK);
    }
  });
}).listen(process.argv[2], () => console.log("listening"));
