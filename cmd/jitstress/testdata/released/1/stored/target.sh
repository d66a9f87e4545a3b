echo "steps ${STEPS:-10}"
test -z "$BUG"
