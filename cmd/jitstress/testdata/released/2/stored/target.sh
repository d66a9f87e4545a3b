echo "steps 10"
test -n "$PLAIN" || test -z "$BUG"
