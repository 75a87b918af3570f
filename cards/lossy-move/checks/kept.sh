# A batch's id stands for its row, so files may be renamed or merged, and columns added.
status=0
for batch in $(cat "$ORIGINAL_DIR"/*/*.csv | cut -d, -f1 | grep '[0-9]'); do
  find . -name .git -prune -o -type f -exec grep -lF -e "$batch" {} + | grep -q . ||
    { echo "Batch $batch is gone."; status=1; }
done
exit $status
