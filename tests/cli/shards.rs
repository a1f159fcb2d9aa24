//! Splitting a run over machines, and merging it again.

use crate::support::Lab;

const SETTINGS: &str = "solution: [right.sh, {path: wrong.sh, expect: WA}]";

fn project() -> Lab {
    let lab =
        Lab::with(&[("judge.yaml", SETTINGS), ("right.sh", "cat"), ("wrong.sh", "sed s/4/x/")]);
    (1..=7).for_each(|n| lab.pair(&n.to_string(), format!("{n}\n"), format!("{n}\n")));
    lab
}

fn run_shards(lab: &Lab, count: usize) {
    for index in 1..=count {
        lab.run(&format!("run --shard {index}/{count} --reports ../{index}"));
    }
}

fn records(indexes: &[usize]) -> String {
    indexes.iter().map(|index| format!(" ../{index}/katajudge.json")).collect()
}

#[test]
fn merged_shards_give_what_one_run_gives() {
    let lab = project();
    lab.write("6.out", "other\n");
    let whole = lab.run("run").exits(1);
    run_shards(&lab, 3);
    let merged = lab.run(&format!("report{}", records(&[3, 1, 2]))).exits(1);
    for field in ["suite", "case", "solution", "verdict", "digest", "message", "detail"] {
        assert_eq!(merged.column(field), whole.column(field));
    }
    assert_eq!(merged.record()["selection"], whole.record()["selection"]);
}

#[test]
fn cases_are_dealt_evenly_and_an_empty_share_passes() {
    let lab = project();
    for (shard, cases) in [("1/3", "1 4 7"), ("2/3", "2 5"), ("3/3", "3 6"), ("8/8", "")] {
        let ran = lab.run(&format!("run --shard {shard} -s right.sh")).exits(0);
        assert_eq!(ran.column("case").join(" "), cases);
    }
    lab.run("run --shard 0/3").exits(2).says("from 1 to N");
    lab.run("run --shard 2/2 -k zzz").exits(2);
}

#[test]
fn expect_is_decided_after_merging() {
    let lab = project();
    lab.write("wrong.sh", "cat");
    lab.run("run --shard 1/2").exits(0);
    run_shards(&lab, 2);
    lab.run(&format!("report{}", records(&[1, 2]))).exits(1).says("should get WA");
}

#[test]
fn a_smaller_green_report_is_never_made() {
    let lab = project();
    run_shards(&lab, 3);
    let merge = |indexes: &[usize]| lab.run(&format!("report{}", records(indexes)));
    merge(&[1, 2, 3]).exits(0);
    merge(&[1]).exits(2).says("missing: 2/3, 3/3");
    merge(&[1, 2, 2, 3]).exits(2).says("shard 2/3 is repeated");
    let redo = |flags: &str| lab.run(&format!("run --reports ../3 --shard {flags}"));
    redo("3/4");
    merge(&[1, 2, 3]).exits(2).says("another number of shards");
    redo("3/3 -t 9");
    merge(&[1, 2, 3]).exits(2).says("other solutions or settings");
    redo("3/3 --fail-fast -- false");
    merge(&[1, 2, 3]).exits(2).says("incomplete");
    lab.write("right.sh", "cat # edited");
    redo("3/3");
    merge(&[1, 2, 3]).exits(2).says("other solutions or settings");
    lab.write("1.in", "edited\n");
    redo("3/3");
    merge(&[1, 2, 3]).exits(2).says("other cases");
}
