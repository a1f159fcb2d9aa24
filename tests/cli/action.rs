//! The script steps of `action.yml` and of the GitLab pipeline, run as a runner would run them.

use std::collections::HashMap;

use serde_json::Value;

use crate::github_api::GitHub;
use crate::support::{Lab, Ran, lacks};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const ZEROS: &str = "0000000000000000000000000000000000000000";

/// On `main`, `old` has always failed and the last commit breaks `p`. The branches left `main`
/// before that: `docs` breaks nothing, and the first of the two commits of `bug` breaks `q`.
const HISTORY: &str = r"
    export GIT_CONFIG_GLOBAL=/dev/null GIT_{AUTHOR,COMMITTER}_{NAME,EMAIL}=a@example.com
    git init -qb main ../origin && cd ../origin && git config uploadpack.allowAnySHA1InWant true
    commit() { git add -A && git commit -qm $1 && git tag $1; }
    for name in old p q; do mkdir $name; echo 1 | tee $name/1.in > $name/1.out; echo cat > $name/main.sh; done
    echo 'echo 0' > old/main.sh; commit first
    git checkout -qb docs; echo words > notes; commit documented
    git checkout -qb bug first; echo 'echo 0' > q/main.sh; commit broken; echo more > notes; commit later
    git checkout -q main; echo 'echo 0' > p/main.sh; commit last
    for branch in docs bug; do git checkout -q --detach main; git merge -q --no-ff -m merge $branch; git tag merged-$branch; done
    git checkout -q main";

struct Job {
    lab: Lab,
    action: Value,
    /// The values of `${{ … }}`.
    contexts: HashMap<String, String>,
    github: GitHub,
}

impl Job {
    fn new() -> Self {
        let action: Value = serde_yaml::from_str(include_str!("../../action.yml")).unwrap();
        let mut contexts = HashMap::new();
        for (name, input) in action["inputs"].as_object().unwrap() {
            contexts.insert(format!("inputs.{name}"), input["default"].as_str().unwrap().into());
        }
        let mut job = Self { lab: Lab::with(&[]), action, contexts, github: GitHub::start() };
        job.set("inputs.version", "v1.0.0").set("inputs.against", "auto");
        job.set("inputs.token", "writer").set("github.event.repository.default_branch", "main");
        job.lab.shell(&format!("set -e; {HISTORY}")).exits(0);
        job
    }

    fn set(&mut self, name: &str, value: &str) -> &mut Self {
        self.contexts.insert(name.into(), value.into());
        self
    }

    fn get(&self, name: &str) -> &str {
        self.contexts.get(name).map_or("", String::as_str)
    }

    fn commit(&self, name: &str) -> String {
        self.lab.shell(&format!("git -C ../origin rev-parse {name}")).exits(0).stdout.trim().into()
    }

    /// One commit and no history, as `actions/checkout` leaves it.
    fn check_out(&mut self, event: &str, name: &str) -> &mut Self {
        let commit = self.commit(name);
        let script = format!(
            "set -e; find . -mindepth 1 -delete; git init -q; git remote add origin file://$PWD/../origin
             git fetch -q --no-tags --depth 1 origin {commit}; git checkout -q FETCH_HEAD"
        );
        self.lab.shell(&script).exits(0);
        self.set("github.event_name", event).set("github.sha", &commit)
    }

    fn pull_request(&mut self, branch: &str) -> &mut Self {
        let head = self.commit(branch);
        self.check_out("pull_request", &format!("merged-{branch}"));
        self.set("github.event.pull_request.head.sha", &head);
        self.set("github.event.pull_request.base.ref", "main");
        self.set("github.event.pull_request.number", "7")
    }

    fn push(&mut self, before: &str, after: &str) -> &mut Self {
        let before = if before.len() == 40 { before.into() } else { self.commit(before) };
        self.check_out("push", after).set("github.event.before", &before)
    }

    fn step(&mut self, id: &str) -> Ran {
        let steps = self.action["runs"]["steps"].as_array().unwrap();
        let step = steps.iter().find(|step| step["id"] == id).unwrap();
        let mut variables = vec![
            ("GITHUB_ACTIONS", "true"),
            ("GITHUB_ACTION_PATH", ROOT),
            ("GITHUB_API_URL", &self.github.address),
            ("GITHUB_SERVER_URL", &self.github.address),
            ("GITHUB_EVENT_NAME", self.get("github.event_name")),
            ("GITHUB_SHA", self.get("github.sha")),
            ("GITHUB_REPOSITORY", "team/katas"),
            ("GITHUB_WORKFLOW", "Judge"),
            ("GITHUB_JOB", "judge"),
            ("GITHUB_RUN_ID", "9"),
            ("GITHUB_OUTPUT", "../output"),
            ("GITHUB_STEP_SUMMARY", "../summary"),
            ("no_proxy", "*"),
        ];
        for (name, expression) in step["env"].as_object().unwrap() {
            let choices = expression.as_str().unwrap().trim_matches(['$', '{', '}']).split("||");
            let mut values = choices.map(|choice| self.get(choice.trim()));
            variables.push((name, values.find(|value| !value.is_empty()).unwrap_or_default()));
        }
        let mut script = String::from("export RUNNER_TEMP=$PWD/../runner; : > ../output\n");
        for (name, value) in variables {
            script += &format!("export {name}={}\n", shlex::try_quote(value).unwrap());
        }
        let ran = self.lab.shell(&(script + step["run"].as_str().unwrap()));
        for line in self.lab.read("../output").lines() {
            let (name, value) = line.split_once('=').unwrap();
            self.set(&format!("steps.{id}.outputs.{name}"), value);
        }
        ran
    }

    /// Starts a new job, whose cache holds the binary under test.
    fn judge(&mut self) -> Ran {
        let script = "rm -rf ../runner ../summary; mkdir -p ../runner/katajudge/bin
                      ln -s $(command -v katajudge) ../runner/katajudge/bin";
        self.lab.shell(script).exits(0);
        self.step("locate").exits(0);
        self.step("judge")
    }

    #[track_caller]
    fn assert_base(&self, name: &str) {
        assert_eq!(self.get("steps.judge.outputs.base"), self.commit(name));
    }
}

fn lacks_tools() -> bool {
    lacks(&["git", "curl"])
}

#[test]
fn a_pull_request_is_blamed_for_its_own_faults_and_not_for_those_of_main() {
    if lacks_tools() {
        return;
    }
    let mut job = Job::new();
    job.pull_request("docs").judge().exits(0).says("2 still failing");
    job.assert_base("last");
    job.pull_request("bug").judge().exits(1).says("1 regressed");
    assert!(job.lab.read("../summary").contains("### Regressions (1)"));

    // A workflow may check out the branch itself, in place of the merge.
    job.check_out("pull_request", "bug").judge().exits(1).says("1 regressed, 1 still failing");
    job.assert_base("first");
}

#[test]
#[ignore = "slow"]
fn a_push_is_compared_with_what_the_branch_was_before() {
    if lacks_tools() {
        return;
    }
    let mut job = Job::new();
    job.push("first", "last").judge().exits(1).says("1 regressed, 1 still failing");
    job.push("broken", "later").judge().exits(0);
    // Two commits at once, a forced push, one whose old commit is lost, and a new branch.
    for before in ["first", "documented", &"1".repeat(40), ZEROS] {
        job.push(before, "later").judge().exits(1).says("1 regressed");
        job.assert_base("first");
    }
}

#[test]
fn without_an_earlier_commit_nothing_is_excused() {
    if lacks_tools() {
        return;
    }
    let mut job = Job::new();
    job.set("inputs.arguments", "run --fail-on gone,skipped --fail-on=edited");
    job.check_out("schedule", "main").judge().exits(1).says("2 failed");
    assert!(job.lab.read("../summary").contains("othing to compare"));
    assert_eq!(job.get("steps.judge.outputs.base"), "");

    // An earlier step of the job has changed a tracked file.
    job.push(ZEROS, "main").lab.write("q/main.sh", "cat -");
    let ran = job.judge().exits(1).says("2 failed").says("no earlier commit to compare with");
    assert_eq!(ran.record()["fail_on"], serde_json::json!(["skipped"]));
}

#[test]
fn a_named_ref_is_fetched_and_a_bad_one_is_explained() {
    if lacks_tools() {
        return;
    }
    let mut job = Job::new();
    job.set("inputs.against", "main").set("inputs.arguments", "-v run q -- cat");
    job.push(ZEROS, "docs").judge().exits(0);
    job.assert_base("first");
    job.set("inputs.arguments", "list").judge().exits(2).says("goes with the command run");
    job.set("inputs.against", "$(touch expanded)").judge().exits(2).says("knows no commit");
    assert!(!job.lab.has("expanded"));

    job.set("inputs.against", "auto").pull_request("docs");
    job.lab.shell("git remote set-url origin ../absent").exits(0);
    job.judge().exits(2).says("fetch-depth: 0");
    job.lab.shell("rm -rf .git").exits(0);
    job.judge().exits(2).says("install Git before actions/checkout");
    job.set("inputs.comment", "yes").step("locate").exits(2).says("must be true or false");
}

#[test]
fn a_container_can_use_a_checkout_that_another_user_owns() {
    if lacks_tools() || !rustix::process::geteuid().is_root() {
        return;
    }
    let mut job = Job::new();
    job.pull_request("docs").lab.shell("chown -R 1001 .; git status").says("dubious ownership");
    job.judge().exits(0).says("2 still failing");
}

#[test]
fn one_comment_is_updated_among_pages_of_others() {
    if lacks_tools() {
        return;
    }
    let mut job = Job::new();
    for _ in 0..230 {
        job.github.state().add("Looks good", "reviewer");
    }
    job.pull_request("bug").judge().exits(1);
    job.step("comment").exits(0).never_says("::warning");
    let failed = job.github.bodies().pop().unwrap();
    assert!(failed.contains("katajudge: FAILED") && failed.contains("/team/katas/actions/runs/9)"));

    // Someone's copy of the comment comes first, and is not taken for it.
    job.github.state().comments[0]["body"] = failed.clone().into();
    job.pull_request("docs").judge().exits(0);
    job.step("comment").exits(0);
    let bodies = job.github.bodies();
    assert_eq!((bodies.len(), &bodies[0]), (231, &failed));
    assert!(bodies[230].contains("katajudge: PASSED"), "{}", bodies[230]);

    // The last run's report is still in the work tree.
    job.set("inputs.arguments", "run --no-such-flag").judge().exits(2);
    job.step("comment").exits(0);
    assert!(job.github.bodies()[230].contains("stopped before it had a report"));

    let elsewhere = GitHub::start();
    job.github.state().pages_at = elsewhere.address.clone();
    job.step("comment").exits(0).says("does not get the token");
    assert_eq!(elsewhere.state().requests, [""; 0]);
}

#[test]
fn a_token_that_cannot_comment_leaves_the_verdict_alone() {
    if lacks_tools() {
        return;
    }
    let mut job = Job::new();
    job.pull_request("docs").judge().exits(0);
    let table = [("reader", "403"), ("stranger", "from a fork"), ("spent", "again later")];
    for (token, cause) in table {
        job.set("inputs.token", token).step("comment").exits(0).says("::warning").says(cause);
    }
    assert!(job.lab.read("../summary").contains("katajudge: PASSED"));
    job.set("github.event.pull_request.number", "").step("comment").says("no pull request");
    assert_eq!(job.github.bodies(), [""; 0]);
}

#[test]
fn a_personal_token_finds_its_comment_and_a_deleted_one_is_written_anew() {
    if lacks_tools() {
        return;
    }
    let mut job = Job::new();
    job.set("inputs.token", "personal").pull_request("docs").judge().exits(0);
    for deletes in [false, false, true] {
        job.github.state().deletes_after_listing = deletes;
        job.step("comment").exits(0).never_says("::warning");
        assert_eq!(job.github.bodies().len(), 1);
    }
    assert_eq!(job.github.state().requests.iter().filter(|it| it.starts_with("POST")).count(), 2);
}

#[test]
fn each_job_of_a_matrix_has_its_own_artifact_and_comment() {
    if lacks_tools() {
        return;
    }
    let mut job = Job::new();
    job.set("inputs.against", "").pull_request("docs").judge();
    assert_eq!(job.get("steps.locate.outputs.artifact"), "katajudge-reports");
    job.step("locate").exits(0);
    assert_eq!(job.get("steps.locate.outputs.artifact"), "katajudge-reports-judge-use2");
    job.set("strategy.job-total", "2");
    for index in ["0", "1", "0"] {
        job.set("strategy.job-index", index).set("join(matrix.*, ', ')", &format!("v{index}"));
        job.judge();
        job.step("comment").exits(0);
        let artifact = job.get("steps.locate.outputs.artifact");
        assert_eq!(artifact, format!("katajudge-reports-judge-{index}"));
    }
    let bodies = job.github.bodies();
    assert!(bodies.len() == 2 && bodies[1].contains("From Judge / judge (v1)"), "{bodies:?}");
}

#[test]
fn a_long_report_is_cut_to_fit_and_its_text_stays_text() {
    if lacks_tools() {
        return;
    }
    let mut job = Job::new();
    job.set("inputs.against", "").pull_request("docs");
    let name = format!("@team <b> {}", "[漢]".repeat(90));
    let case = |n| format!("- {{name: '{n} {name}', input: '``` {name}', expected: x}}\n");
    for suite in 0..60 {
        job.lab.write(&format!("{suite} {}.yaml", "*".repeat(200)), [case(1), case(2)].concat());
    }
    job.set("inputs.arguments", "run -- cat").judge().exits(1);
    assert!(job.lab.read("../summary").len() > 65_536);
    job.step("comment").exits(0).never_says("::warning");
    let body = job.github.bodies().remove(0);
    assert!(body.contains("The rest does not fit in a comment") && body.contains("#### WA"));
    let parts: Vec<&str> = body.split("\n````").collect();
    assert!(parts.len() % 2 == 1, "a code block is left open");
    assert!(parts.iter().step_by(2).all(|text| !text.contains("@team") && !text.contains("<b>")));
}

#[test]
fn gitlab_chooses_the_base_for_each_kind_of_pipeline() {
    if lacks_tools() {
        return;
    }
    let job = Job::new();
    let pipeline: Value =
        serde_yaml::from_str(include_str!("../../ci/pipelines/gitlab-ci.yml")).unwrap();
    let lines = pipeline["judge"]["script"].as_array().unwrap().iter();
    let script = Vec::from_iter(lines.map(|line| line.as_str().unwrap())).join("\n");
    let run = |commit: &str, variables: &str| {
        job.lab.shell(&format!(
            "set -e; find . -mindepth 1 -delete; git clone -q ../origin .; git checkout -q {commit}
             mkdir -p .katajudge/bin; ln -s $(command -v katajudge) .katajudge/bin
             CI_COMMIT_SHA=$(git rev-parse HEAD) CI_DEFAULT_BRANCH=main CI_COMMIT_BEFORE_SHA={ZEROS}
             CI_MERGE_REQUEST_DIFF_BASE_SHA= CI_MERGE_REQUEST_TARGET_BRANCH_SHA=
             {variables}\n{script}"
        ))
    };
    let merged = "CI_MERGE_REQUEST_DIFF_BASE_SHA=first CI_MERGE_REQUEST_TARGET_BRANCH_SHA=last";
    run("merged-docs", merged).exits(0).says("2 still failing");
    run("later", "CI_MERGE_REQUEST_DIFF_BASE_SHA=first").exits(1).says("1 regressed");
    run("last", "CI_COMMIT_BEFORE_SHA=first").exits(1).says("1 regressed");
    run("documented", "").exits(0).says("1 still failing");
    run("last", "").exits(1).says("2 failed");
}
