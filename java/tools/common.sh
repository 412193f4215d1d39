# What the two checks on ATJ's test books share.

books=${ACL2_SYSTEM_BOOKS:?must name the folder of the community books}

java_options=(-Xcheck:jni --enable-native-access=ALL-UNNAMED)

# Prints the test book $1 for use in another folder. It includes the book $2 in place of ATJ, or
# with no $2, neither.
test_book() {
  local line atj='(include-book "../atj"' sibling='(include-book "../'
  while IFS= read -r line; do
    case $line in
      "$atj"*) [[ -z ${2-} ]] || printf '(include-book "%s"%s\n' "$2" "${line#"$atj"}" ;;
      "$sibling"*) printf '(include-book "%s/kestrel/java/atj/%s\n' "$books" "${line#"$sibling"}" ;;
      *) printf '%s\n' "$line" ;;
    esac
  done <"$books/kestrel/java/atj/tests/$1.lisp"
}

# Runs the test class $1 with the JVM options that follow, and reports on it.
run_tests() {
  local class=$1
  shift
  if java "${java_options[@]}" "$@" "$class" >"$class.out" 2>&1 && ! grep -qi warning "$class.out"
  then
    echo "$class: $(grep -c 'PASS$' "$class.out") passed"
  else
    echo "$class: FAILED, see $PWD/$class.out"
    return 1
  fi
}
