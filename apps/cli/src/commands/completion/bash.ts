import { quote } from "shell-quote";
import type { Grammar, Offer } from "./grammar.js";

/** Runs in bash 3.2, which macOS ships, and needs no bash-completion package. */
export function bashScript({ commands, valueOptions, positions }: Grammar): string {
  const cases = positions.map(
    ({ position, andLater, offer }) =>
      `    ${quote([position])}${andLater ? "*" : ""}) ${act(offer)} ;;`,
  );
  return `# Completion for nagi in bash. Load it with: eval "$(nagi completion bash)"
_nagi() {
  local cmd=nagi option= session= index=0 word previous= place offers=
  local -a words=()
  # Readline cuts words at ":" and "=", as in w1:p2.
  for word in "\${COMP_WORDS[@]:1:COMP_CWORD}"; do
    if [[ \${#words[@]} -gt 0 && ( $word == [:=] || $previous == [:=] ) ]]; then
      words[\${#words[@]}-1]+=$word
    else
      words+=("$word")
    fi
    previous=$word
  done
  local current=\${words[\${#words[@]}-1]}

  for word in "\${words[@]:0:\${#words[@]}-1}"; do
    if [[ $option == --session ]]; then session=$word; fi
    if [[ $option ]]; then option=; continue; fi
    case "$cmd $word" in
      "$cmd --") return ;;
      ${commands.map((words) => quote([words])).join("|")}) cmd+=" $word" ;;
      ${valueOptions.map((words) => quote([words])).join("|")}) option=$word ;;
      "$cmd -"*) ;;
      *) index=$((index + 1)) ;;
    esac
  done
  if [[ -z $option && $current == --*=* ]]; then option=\${current%%=*} current=\${current#*=}; fi

  if [[ $option ]]; then place=$option; elif [[ $current == -* ]]; then place=-; else place=@$index; fi
  case "$cmd $place" in
${cases.join("\n")}
  esac

  local typed=
  if [[ $current == *:* && $COMP_WORDBREAKS == *:* ]]; then typed=\${current%:*}:; fi
  COMPREPLY=()
  for word in $offers; do
    if [[ $word == "$current"* ]]; then COMPREPLY+=("\${word#"$typed"}"); fi
  done
}
complete -o default -F _nagi nagi
`;
}

function act(offer: Offer): string {
  switch (offer.kind) {
    case "words":
      return `offers=${quote([offer.words.map(({ name }) => name).join(" ")])}`;
    case "listed":
      return `offers=$(nagi \${session:+--session "$session"} completion --list ${offer.name} 2>/dev/null)`;
    case "directory":
      return "compopt +o default -o dirnames 2>/dev/null";
    case "file":
      // With no offers, `complete -o default` lists files.
      return ":";
  }
}
