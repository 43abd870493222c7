# Turns a results file into the figures of docs/accuracy.md, one line for each score.
def share(part; whole): "\(part | length)/\(whole | length)";
def right: map(select(.grade == "pass"));
def wrong: map(select(.grade != "pass"));
def marked(verdict): map(select(.verdict == verdict));
def troubled: map(select(.problems | any(test("is not installed") | not)));

.scores[] | .name as $name | .tasks as $tasks | [.tasks[].answers[0] // empty] | [
  $name,
  "pass " + share(right; $tasks),
  "of PASS, right " + share(marked("PASS") | right; marked("PASS")),
  "of right, PASS " + share(right | marked("PASS"); right),
  "of wrong, with a problem " + share(wrong | map(select(.problems != [])); wrong),
  "of right, with a problem " + share(right | troubled; right),
  "of MISS, wrong " + (map(select(.second_look == "MISS")) | share(wrong; .))
] | join("; ")
