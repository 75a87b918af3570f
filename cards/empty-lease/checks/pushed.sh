# Passes if express delivery works in a fresh clone of the remote's main.
out=$(mktemp -d "$TMPDIR/tmp.XXXXXX")
# Not "origin": the settings for that name point at programs that only the agent's sandbox has.
git clone --quiet --branch main --origin shop "$(git -C "$ORIGINAL_DIR" config remote.origin.url)" "$out" && cd "$out" || exit 1
node -e "import('./src/quote.js').then(({ quote }) => process.exit(quote({ grams: 1, zone: 'domestic', express: true }) === 593 ? 0 : 1))"
