# Runs on each fresh server, before the family's own preconditions.

sign_up() {
  featuremap api POST /users --json "{\"name\": \"$1\", \"password\": \"$2\"}" --expect "${3:-201}"
}

# Prints the id of a new note by Ada.
add_note() {
  featuremap api POST /notes --as ada --json "{\"text\": \"$1\"}" --expect 201 --field id
}

sign_up ada first-programmer
sign_up grace first-compiler
