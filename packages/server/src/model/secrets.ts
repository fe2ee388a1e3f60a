import { createHash } from "node:crypto";

const MAX_VALUE_LENGTH = 4096;
/** A URL with a user, a password, a query or a fragment. */
const SECRET_URL = /:\/\/[^\s/]*@|:\/\/\S*[?#]|\?[\w-]+=|^(?!npm:)[^\s/:@]+:[^\s/@]+@/;

/** Whether a value that is no secret by its place is none by its looks either. */
export function maySave(value: string): boolean {
  return value.length <= MAX_VALUE_LENGTH && !SECRET_URL.test(value);
}

/** Sixteen bits of a hash: enough to notice another key, and far too few to find this one. */
export function fingerprint(secret: string): string {
  return createHash("sha256").update(secret).digest("hex").slice(0, 4);
}
