import { quote } from "shell-quote";
import type { Grammar, Offer } from "./grammar.js";

/** Works both sourced and as a file named `_nagi` on `fpath`. */
export function zshScript({ commands, valueOptions, positions }: Grammar): string {
  const cases = positions.map(
    ({ position, andLater, offer }) =>
      `    ${quote([position])}${andLater ? "*" : ""}) ${act(offer)} ;;`,
  );
  return `#compdef nagi
# Completion for nagi in zsh. After compinit, load it with: source <(nagi completion zsh)
_nagi() {
  local cmd=nagi option= index=0 word place
  local -a offers session
  for word in "\${(@)words[2,CURRENT-1]}"; do
    if [[ $option == --session ]]; then session=(--session $word); fi
    if [[ -n $option ]]; then option=; continue; fi
    case "$cmd $word" in
      "$cmd --") _default; return ;;
      ${commands.map((words) => quote([words])).join("|")}) cmd+=" $word" ;;
      ${valueOptions.map((words) => quote([words])).join("|")}) option=$word ;;
      "$cmd -"*) ;;
      *) index=$((index + 1)) ;;
    esac
  done
  if [[ -z $option && $PREFIX == --*=* ]]; then option=\${PREFIX%%=*}; compset -P 1 '*='; fi

  if [[ -n $option ]]; then place=$option; elif [[ $PREFIX == -* ]]; then place=-; else place=@$index; fi
  case "$cmd $place" in
${cases.join("\n")}
  esac
}
if [[ $funcstack[1] == _nagi ]]; then _nagi "$@"; else compdef _nagi nagi; fi
`;
}

function act(offer: Offer): string {
  switch (offer.kind) {
    case "words": {
      const entries = offer.words.map(({ name, description }) =>
        description ? `${name}:${description}` : name,
      );
      return `offers=(${quote(entries)}); _describe nagi offers`;
    }
    case "listed":
      return `compadd -- $(nagi $session completion --list ${offer.name} 2>/dev/null)`;
    case "directory":
      return "_files -/";
    case "file":
      return "_files";
  }
}
