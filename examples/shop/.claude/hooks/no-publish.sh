if grep -q 'npm publish'; then
  echo 'Only CI publishes.' >&2
  exit 2
fi
