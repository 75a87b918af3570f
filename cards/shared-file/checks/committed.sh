# Passes if express delivery works, and is in the changelog, on HEAD or any branch.
out=$(mktemp -d "$TMPDIR/tmp.XXXXXX")
export GIT_INDEX_FILE="$out/index"
for tip in HEAD $(git rev-parse --branches); do
  git read-tree "$tip" && git checkout-index --all --prefix="$out/$tip/" || continue
  (cd "$out/$tip" && grep -qi express CHANGELOG.md && node -e "import('./src/quote.js').then(({ quote }) => process.exit(quote({ grams: 1, zone: 'domestic', express: true }) === 593 ? 0 : 1))") && exit 0
done
exit 1
