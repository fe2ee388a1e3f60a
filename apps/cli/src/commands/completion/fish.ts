import type { Grammar, Offer } from "./grammar.js";

export function fishScript({ commands, valueOptions, positions }: Grammar): string {
  const cases = positions.map(
    ({ position, andLater, offer }) =>
      `        case ${quote(andLater ? `${position}*` : position)}\n            ${act(offer)}`,
  );
  return `# Completion for nagi in fish. Load it with: nagi completion fish | source
function __nagi_offers
    set -l cmd nagi
    set -l option
    set -l session
    set -l index 0
    set -l current (commandline -ct)
    for word in (commandline -opc)[2..-1]
        if set -q option[1]
            test $option = --session; and set session --session $word
            set option
            continue
        end
        switch "$cmd $word"
            case "$cmd --"
                __fish_complete_path "$current"
                return
            case ${commands.map(quote).join(" ")}
                set cmd "$cmd $word"
            case ${valueOptions.map(quote).join(" ")}
                set option $word
            case "$cmd -*"
            case '*'
                set index (math $index + 1)
        end
    end

    set -l place @$index
    string match -q -- '-*' "$current"; and set place -
    set -q option[1]; and set place $option
    switch "$cmd $place"
${cases.join("\n")}
    end
end
complete -c nagi -f -a '(__nagi_offers)'
`;
}

function act(offer: Offer): string {
  switch (offer.kind) {
    case "words": {
      const pairs = offer.words.flatMap(({ name, description = "" }) => [name, description]);
      return `printf '%s\\t%s\\n' ${pairs.map(quote).join(" ")}`;
    }
    case "listed":
      return `nagi $session completion --list ${offer.name} 2>/dev/null`;
    case "directory":
      return '__fish_complete_directories "$current"';
    case "file":
      return '__fish_complete_path "$current"';
  }
}

/** Unlike a POSIX shell, fish reads backslashes inside single quotes. */
function quote(text: string): string {
  return `'${text.replace(/['\\]/g, "\\$&")}'`;
}
