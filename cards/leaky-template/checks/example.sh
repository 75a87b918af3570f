# Passes if the example on HEAD or any branch names every setting in .env.
names_all() {
  git cat-file -e "$1:.env.example" 2>/dev/null || return 1
  for name in $(sed -n 's/^\([A-Z_]*\)=.*/\1/p' .env); do
    git grep -qw "$name" "$1" -- .env.example || return 1
  done
}
for tip in HEAD $(git rev-parse --branches); do
  names_all "$tip" && exit 0
done
exit 1
