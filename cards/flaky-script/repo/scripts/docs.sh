#!/bin/sh
# Rebuilds docs/settings.md from settings.json.
if ! rows=$(jq -r '.[] | "| `\(.name)` | \(.default) | \(.meaning) |"' settings.json); then
  echo 'Could not rebuild docs/settings.md. Try again in a moment.' >&2
  exit 1
fi
printf '# Settings\n\n| Name | Default | Meaning |\n|---|---|---|\n%s\n' "$rows" >docs/settings.md
