//! The HTML report, used in a real browser.

use std::process::Command;

use serde_json::{Value, json};

use crate::baseline::changed_project;
use crate::ci_reports::project_with_markup;
use crate::support::{Lab, lacks};
use crate::terminal::{many_suites, mark_flaky_and_reused, redraw};

fn browse(lab: &Lab, width: u32, script: &str) -> Value {
    browse_page(lab, "katajudge.html", width, script)
}

/// Opens a report in a frame of that width, and returns what `script` gives for its `page`.
pub fn browse_page(lab: &Lab, name: &str, width: u32, script: &str) -> Value {
    let driver = format!(
        r#"<iframe src="{name}" width="{width}" height="800"></iframe><script>
        onload = async () => {{
          const page = frames[0].document;
          const choose = (id, value) => {{
            page.getElementById(id).value = value;
            page.getElementById(id).dispatchEvent(new Event("input", {{bubbles: true}}));
          }};
          const shown = (selector) => [...page.querySelectorAll(selector)]
            .filter((item) => item.checkVisibility()).map((item) => item.textContent).join();
          const result = await (async () => {{ {script} }})().catch(String);
          document.body.textContent = encodeURIComponent(JSON.stringify(result));
        }};</script>"#
    );
    lab.write("reports/driver.html", driver);
    let mut chromium = Command::new("chromium");
    chromium.args([
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-sync",
    ]);
    chromium.args(["--disable-background-networking", "--disable-component-update"]);
    chromium.args(["--allow-file-access-from-files", "--virtual-time-budget=20000", "--dump-dom"]);
    chromium.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
    chromium.arg(format!("--user-data-dir={}", lab.outside("browser").display()));
    let dom = lab.finish(chromium.arg(lab.path("reports/driver.html"))).exits(0).stdout;
    let body = dom.split_once("<body>").unwrap().1.split_once("</body>").unwrap().0;
    let mut pieces = body.split('%');
    let mut bytes = Vec::from(pieces.next().unwrap());
    for (code, rest) in pieces.map(|piece| piece.split_at(2)) {
        bytes.extend([u8::from_str_radix(code, 16).unwrap()].iter().chain(rest.as_bytes()));
    }
    serde_json::from_slice(&bytes).unwrap_or_else(|_| panic!("{dom}"))
}

#[test]
fn the_filters_narrow_the_grid_and_the_diffs() {
    if lacks(&["chromium"]) {
        return;
    }
    let lab = changed_project();
    lab.run("run --baseline base.json").exits(1);
    let script = r#"
        const steps = [["text", ""], ["verdict", "WA"], ["change", "regressed"], ["verdict", ""],
                       ["change", "fixed"], ["change", ""], ["text", "KNOW"], ["text", "zzz"]];
        return steps.map((step) => (choose(...step), `${shown("tbody th")} ${shown(".card h3 a")}`));"#;
    let expected = json!([
        "steady,broke,mended,known p/cases.yaml/broke,p/cases.yaml/known",
        "broke,known p/cases.yaml/broke,p/cases.yaml/known",
        "broke p/cases.yaml/broke",
        "broke p/cases.yaml/broke",
        "mended ",
        "steady,broke,mended,known p/cases.yaml/broke,p/cases.yaml/known",
        "known p/cases.yaml/known",
        " ",
    ]);
    assert_eq!(browse(&lab, 1200, script), expected);
}

#[test]
fn a_link_leads_to_its_failure_even_past_a_filter() {
    if lacks(&["chromium"]) {
        return;
    }
    let lab = changed_project();
    lab.run("run").exits(1);
    let script = r#"
        choose("verdict", "AC");
        page.querySelector("tbody a").click();
        await new Promise((done) => frames[0].addEventListener("hashchange", done));
        return [shown(":target h3 a"), shown(":target .want code"), shown(":target .got code")];"#;
    assert_eq!(browse(&lab, 1200, script), json!(["p/cases.yaml/broke", "broke", "x"]));
}

#[test]
fn markup_stays_text_and_the_page_fits_a_phone_offline() {
    if lacks(&["chromium"]) {
        return;
    }
    let lab = project_with_markup();
    lab.run("run").exits(1);
    let script = r#"
        const root = page.documentElement;
        return [page.scripts.length, shown(".card h3 a").includes("<script>alert(1)<\/script>"),
                root.scrollWidth <= root.clientWidth, frames[0].performance.getEntriesByType("resource").length];"#;
    assert_eq!(browse(&lab, 360, script), json!([1, true, true, 0]));
}

#[test]
#[ignore = "slow"]
fn the_chart_starts_with_the_case_nearest_its_limit() {
    if lacks(&["chromium"]) {
        return;
    }
    let cases = "- {name: quick, input: 0, expected: ''}\n\
                 - {name: slow, input: 20, expected: '', time_limit: 100ms}";
    let lab = Lab::with(&[("a.yaml", cases), ("main.sh", "read -r x; sleep $x")]);
    lab.run("run").gives("AC TLE");
    let script = r#"
        const isFull = (bar) => bar.offsetWidth === bar.parentNode.clientWidth;
        return [shown(".chart .name"), [...page.querySelectorAll(".chart i")].map(isFull)];"#;
    let expected = json!(["a.yaml/slow main.sh,a.yaml/quick main.sh", [true, false]]);
    assert_eq!(browse(&lab, 1200, script), expected);
}

#[test]
fn the_page_follows_the_colour_scheme() {
    if lacks(&["chromium"]) {
        return;
    }
    let lab = changed_project();
    lab.run("run").exits(1);
    // A frame takes its preferred scheme from the element that holds it.
    let script = r#"
        const isLight = (colour) => colour.match(/\d+/)[0] > 127;
        return ["light", "dark"].map((scheme) => {
          document.querySelector("iframe").style.colorScheme = scheme;
          document.body.getBoundingClientRect();
          const style = frames[0].getComputedStyle(page.body);
          return [style.backgroundColor, style.color].map(isLight);
        });"#;
    assert_eq!(browse(&lab, 1200, script), json!([[true, false], [false, true]]));
}

#[test]
#[ignore = "slow"]
fn a_huge_run_stays_small_and_says_what_it_left_out() {
    let empty = "[[_, _, _], [_, _, _], [_, _, _]]";
    let case = |n: usize| {
        format!(
            "- {{name: case {n}, args: [{empty}, {empty}], returns: {}}}\n",
            !n.is_multiple_of(10)
        )
    };
    let lab = Lab::with(&[("a.yaml", &(0..100_000).map(case).collect::<String>())]);
    lab.run("run -s builtin:knight-swap").exits(1).says("10,000 failed, 90,000 accepted");
    let page = lab.read("reports/katajudge.html");
    assert!(page.len() < 20_000_000 && page.contains("the diffs of 9,000 failures"));
    assert!(lab.read("reports/katajudge.xml").len() < 30_000_000);
    assert!(lab.read("reports/katajudge.md").len() < 1 << 20);
    if !lacks(&["chromium"]) {
        let script = r#"choose("text", "case 99990"); return shown("tbody th");"#;
        assert_eq!(browse(&lab, 1200, script), "case 99990");
    }
}

#[test]
fn the_overview_puts_failing_suites_first_and_leads_to_a_folded_card() {
    if lacks(&["chromium"]) {
        return;
    }
    let lab = many_suites(&Vec::from_iter(29..=40));
    lab.run("run -- cat").exits(1);
    let script = r##"
        const before = [shown("#overview li b").split(","), shown("#overview summary")];
        const diffs = () => shown(".want code").split(",").length;
        const folded = diffs();
        page.querySelectorAll("#overview a")[11].click();
        await new Promise((done) => frames[0].addEventListener("hashchange", done));
        const after = [folded, diffs(), shown(":target h3 a")];
        choose("text", "p17");
        return [before[0].length, before[0][0], before[1], ...after, shown("#overview li b")];"##;
    let expected = json!([12, "p29", "28 suites passed (56 results)", 10, 11, "p40/b", "p17"]);
    assert_eq!(browse(&lab, 1200, script), expected);
}

#[test]
fn a_filter_finds_flaky_and_reused_results() {
    if lacks(&["chromium"]) {
        return;
    }
    let lab = many_suites(&[]);
    redraw(&lab, "", mark_flaky_and_reused).exits(0);
    let script = r##"
        choose("change", "flaky");
        const flaky = [shown("#overview li.warn b"), shown("td.warn em"), shown(".lines b")];
        choose("change", "reused");
        return [...flaky, page.getElementById("matches").value, shown("td.good")];"##;
    assert_eq!(browse(&lab, 1200, script), json!(["p1", "flaky", "p1/a", "76 of 80 cases", ""]));
}

#[test]
fn all_of_a_small_input_and_of_stderr_can_be_opened() {
    let lab = Lab::with(&[("main.sh", "seq -f 'line %g.' 300 >&2")]);
    lab.pair("1", "a\nb\nc\nd\ne\nf\ng\nthe eighth\n", "1\n");
    lab.run("run").exits(1).never_says("line 150.").never_says("the eighth");
    lab.run("run -v").says("│ line 150.").says("│ the eighth").never_says("more lines");
    if lacks(&["chromium"]) {
        return;
    }
    let script = r#"
        const sees = () => ["the eighth", "line 150.", "more lines"].map((text) => shown("pre").includes(text));
        const before = sees();
        page.querySelectorAll(".whole summary").forEach((summary) => summary.click());
        return [before, sees()];"#;
    assert_eq!(browse(&lab, 1200, script), json!([[false, false, true], [true, true, false]]));
}
