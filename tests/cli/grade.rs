//! `grade`: a class, its gradebook and its feedback pages.

use crate::archives::zip_of;
use crate::support::{Lab, SUM_IN_SHELL, lacks, lacks_sandbox};

const GROUPS: &str = "groups:\n  'sample/*': {points: 0}\n  'small/*': {points: 10, hidden: true}\n  \
                      'large/*': {points: 15, hidden: true, scoring: each}\n";
const NUMBERS: [(&str, u32); 6] =
    [("sample", 1), ("small", 2), ("small", 3), ("large", 7001), ("large", 7002), ("large", 7003)];
/// Each multiplies a number by its place in this list, plus 2.
const TASKS: [&str; 4] = ["double", "triple", "quadruple", "quintuple"];
/// From which number on a solution is wrong, and what it earns then.
const SKILLS: [(u32, u32); 4] = [(9000, 25), (7003, 20), (7000, 10), (3, 0)];

fn solution(language: usize, factor: usize, wrong_from: u32) -> (&'static str, String) {
    match language {
        0 => ("py", format!("n = int(input())\nprint(n * {factor} * (n < {wrong_from}))\n")),
        1 => ("sh", format!("read -r n\necho $((n * {factor} * (n < {wrong_from})))\n")),
        _ => (
            "c",
            format!(
                "#include <stdio.h>\nint main(void) {{ int n; scanf(\"%d\", &n); \
                 printf(\"%d\\n\", n * {factor} * (n < {wrong_from})); }}\n"
            ),
        ),
    }
}

fn with_tasks(tasks: &[&str]) -> Lab {
    let lab = Lab::with(&[("tasks/judge.yaml", GROUPS)]);
    for (factor, task) in (2..).zip(tasks) {
        for (group, n) in NUMBERS {
            let name = format!("tasks/{task}/{group}/n{n}");
            lab.pair(&name, format!("{n}\n"), format!("{}\n", n * factor));
        }
    }
    lab
}

pub fn rows(lab: &Lab) -> Vec<String> {
    let text = lab.read("reports/gradebook.csv");
    text.strip_prefix('\u{feff}')
        .expect("Excel needs a byte order mark")
        .lines()
        .map(String::from)
        .collect()
}

#[test]
#[ignore = "slow"]
fn a_class_of_sixty_gets_the_totals_that_were_built_into_it() {
    if lacks(&["python3", "gcc"]) || lacks_sandbox() {
        return;
    }
    let (lab, mut random) = (with_tasks(&TASKS), fastrand::Rng::with_seed(60));
    let mut wanted = vec!["submission,double,quadruple,quintuple,triple,total".to_owned()];
    for student in 10..70 {
        let (mut files, mut marks) = (Vec::new(), [0; 4]);
        for (at, task) in TASKS.iter().enumerate() {
            let Some(&(wrong_from, mark)) = SKILLS.get(random.usize(..=4)) else { continue };
            let (extension, text) = solution(student % 3, at + 2, wrong_from);
            let name = match random.usize(..4) {
                0 => format!("{task}.{extension}"),
                1 => format!("week 3/{}/main.{extension}", task.to_uppercase()),
                2 => format!("{task} (1).{extension}"),
                _ => format!("s{student}_LATE_4417_{task}-2.{extension}"),
            };
            files.push((name, text));
            marks[at] = mark;
        }
        files.push(("__MACOSX/._double.py".into(), "\0".into()));
        let files = Vec::from_iter(files.iter().map(|(name, text)| (&**name, &**text)));
        let name = format!("Élève {student}, groupe B");
        match student % 2 {
            0 => lab.write(&format!("class/{name}.zip"), zip_of(&files)),
            _ => files
                .iter()
                .for_each(|(file, text)| lab.write(&format!("class/{name}/{file}"), text)),
        }
        let ([a, b, c, d], total) = (marks, marks.iter().sum::<u32>());
        wanted.push(format!("\"{name}\",{a},{c},{d},{b},{total}"));
    }
    let ran = lab.run("grade tasks --submissions class").exits(0);
    ran.says("GRADED 60 submissions graded")
        .says("no solution is named after triple")
        .never_says("expected ");
    assert_eq!(rows(&lab), wanted);
    assert_eq!(lab.snapshot("reports/feedback").len(), 60);
    assert!(
        lab.read("reports/katajudge.html")
            .contains("href=\"feedback/%C3%89l%C3%A8ve%2010%2C%20groupe%20B.html\"")
    );
    lab.assert_nothing_is_left();
}

#[test]
fn what_cannot_be_graded_costs_that_student_alone() {
    let (lab, right) = (with_tasks(&TASKS[..2]), solution(1, 2, 9000).1);
    lab.write("class/fine/double.sh", &right);
    lab.write("class/broken.zip", &zip_of(&[("double.sh", &right)])[..40]);
    lab.write("class/cobol/double.cob", "STOP RUN.");
    lab.write("class/two/a/double.sh", &right);
    lab.write("class/two/b/double.sh", "echo 0\n");
    std::fs::create_dir(lab.path("class/empty")).unwrap();
    let ran = lab.run("grade tasks --submissions class --no-sandbox").exits(2);
    let ran = ran.says("broken  needs a look: broken.zip").says("empty  it is empty");
    let ran = ran.says("cobol/double.cob is in no known language");
    ran.says("any of two/a/double.sh, two/b/double.sh").says("3 need a look, 2 submissions graded");
    let rows = rows(&lab);
    assert!(rows[1].contains("needs a look: broken.zip") && rows[1].ends_with(",needs a look"));
    assert!(rows[2].contains("needs a look: cobol/") && rows[2].ends_with(",0,needs a look"));
    assert_eq!(rows[3..5], ["empty,0,0,0", "fine,25,0,25"]);
    assert!(rows[5].contains("needs a look: any of") && rows[5].ends_with(",0,needs a look"));
}

#[test]
fn a_feedback_page_has_nothing_of_a_hidden_case_or_of_another_student() {
    if lacks_sandbox() {
        return;
    }
    let lab = with_tasks(&TASKS[..1]);
    let answers = lab.path("tasks/double/large/n7001.out");
    lab.write("class/echo.sh", "read -r n\necho \"out$n\"\necho \"err$n\" >&2\nexit $((n % 2))\n");
    lab.write("class/peek.sh", format!("cat '{}'\n", answers.display()));
    lab.write("class/<b>bold.sh", "echo '<script>alert(1)</script>'\n");
    lab.run("grade tasks --submissions class").exits(2).says("peek  needs a look");
    let page = lab.read("reports/feedback/echo.html");
    assert!(page.contains("err1") && page.contains("hidden case 5") && !page.contains("peek"));
    for (file, text) in lab.snapshot("reports/feedback") {
        let text = String::from_utf8(text).unwrap();
        let body = text.split_once("<body>").unwrap().1;
        for secret in ["err2", "out7002", "err7001", "14002", "n7002", "<script>alert", "<b>bold"] {
            assert!(!body.contains(secret), "{secret} in {}", file.display());
        }
    }
}

#[test]
fn names_stay_text_in_a_spreadsheet() {
    let lab = Lab::with(&[("tasks/sum/1.in", "1 2\n"), ("tasks/sum/1.out", "3\n")]);
    for name in ["=1+1", "@SUM(A1)", "007", "a;-2", "say \"hi\""] {
        lab.write(&format!("class/{name}/sum.sh"), SUM_IN_SHELL);
    }
    lab.run("grade tasks --submissions class --no-sandbox").exits(0);
    let mut names = rows(&lab).split_off(1);
    names.sort();
    let wanted = ["\"a;'-2\"", "\"say \"\"hi\"\"\"", "'007", "'=1+1", "'@SUM(A1)"];
    assert_eq!(names, wanted.map(|name| format!("{name},1,1")));
}

#[test]
fn a_page_of_a_student_who_has_left_goes_and_a_users_file_stays() {
    let lab = with_tasks(&TASKS[..1]);
    lab.write("class/first.sh", "echo 2\n");
    lab.write("reports/feedback/own.html", "mine");
    lab.run("grade tasks --submissions class --no-sandbox").exits(0);
    lab.shell("mv class/first.sh class/second.sh").exits(0);
    lab.run("grade tasks --submissions class --no-sandbox").exits(0);
    let has =
        ["first", "second", "own"].map(|name| lab.has(&format!("reports/feedback/{name}.html")));
    assert_eq!(has, [false, true, true]);
    lab.run("grade tasks --submissions absent --no-sandbox").exits(2).says("absent");
}
