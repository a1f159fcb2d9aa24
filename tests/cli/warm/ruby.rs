//! Ruby.

use super::{Row, Series, distinct};
use crate::support::{Lab, lacks, lacks_sandbox};

fn series(rows: &[Row]) -> Option<Series> {
    (!lacks(&["ruby"])).then(|| Series::new("rb", rows))
}

#[test]
fn one_interpreter_serves_many_solutions_with_new_random_numbers() {
    let Some(seeds) = series(&[("puts 'seeded at the start'.hash", "WA"); 2]) else { return };
    assert_eq!(distinct(seeds.printed("")), 1);
    assert_eq!(distinct(seeds.printed("--cold")), 4);
    if !lacks_sandbox() {
        assert_eq!(distinct(seeds.printed("--sandbox")), 2);
    }
    let draws = [("p rand", "WA"), ("p [*1..99].shuffle", "WA"), ("p Random.rand", "WA")];
    assert_eq!(distinct(series(&draws).unwrap().printed("")), 6);
}

#[test]
#[ignore = "slow"]
fn names_arguments_and_state() {
    let leaves = "p defined?(X), $x, ENV['X'], Dir.children('.'), 1.respond_to?(:x)\n\
        X = $x = ENV['X'] = 'left'\nclass Integer; def x = 1; end\nFile.write('left', '')\nDir.chdir('/')";
    let sources = [
        "p $0, __FILE__, __dir__, ARGV, self, local_variables, $?, $!, __method__, __ENCODING__, $0.encoding",
        "p [Object.constants, $\", $:, global_variables, private_methods, IO.instance_methods].map { _1.sort.join.sum }",
        "p STDIN, $stdout.sync, $stderr.sync, STDIN.external_encoding, $stdin.tty?, Thread.list.size",
        "p gets, $_, $., STDIN.gets, ARGF.eof?",
        "p $<.map(&:chomp), File.read('/dev/stdin')",
        "module R; refine(String) { def x = 1 }; end\nusing R\ndef y = 2\np 'a'.x, 1.respond_to?(:y)",
        "BEGIN { p 1 }\nEND { p 3 }\np 2\nreturn\np 4",
        "\u{feff}# frozen_string_literal: true\r\np 'é'.size, 'a'.frozen?",
        "f = ->(n) { n.zero? ? 0 : 1 + f[n - 1] }\np f[100_000]",
        "require_relative 'helper'\np HELPER",
        leaves,
        leaves,
    ];
    let Some(series) = series(&sources.map(|source| (source, "WA"))) else { return };
    series.lab.write("s09/helper.rb", "HELPER = __FILE__ == $0");
    series.agrees("");
}

#[test]
#[ignore = "slow"]
fn what_only_a_main_script_has() {
    let rows = [
        ("puts DATA.read\n__END__\ndone", "AC"),
        ("#!/usr/bin/ruby -n\nputs 'done' if /b/", "AC"),
        ("#!/bin/sh\nputs 'done'", "RE"),
        ("puts 'done' if caller.empty?", "AC"),
        ("x = 'done'\nputs TOPLEVEL_BINDING.local_variable_get(:x)", "AC"),
        ("require 'erb'\nx = 'done'\nputs ERB.new('<%= x %>').result", "AC"),
        ("def f = 1\nrequire 'erb'\nx = 'a'\nERB.new('<% x = %(done) %>').result\nputs x", "AC"),
        ("# No line of code.", "WA"),
    ];
    series(&rows).inspect(|series| series.agrees(""));
}

#[test]
#[ignore = "slow"]
fn every_way_to_end() {
    let endings = [
        ("exit", "AC"),
        ("exit 3", "RE"),
        ("abort 'a message'", "RE"),
        ("exit!(0)", "WA"),
        ("at_exit { exit 4 }", "RE"),
        ("def f = raise('boom')\n[1].each { f }", "RE"),
        ("begin\n  1 / 0\nrescue\n  raise 'again'\nend", "RE"),
        ("[].frist", "RE"),
        ("raise Interrupt", "RE"),
        ("def f(", "RE"),
        ("require 'socket'\nUNIXSocket", "AC"),
        ("UNIXSocket", "RE"),
        ("fork { sleep 20 }", "AC"),
    ]
    .map(|(ending, verdict)| (format!("puts 'done'\n{ending}"), verdict));
    let rows = endings.each_ref().map(|(source, verdict)| (&**source, *verdict));
    series(&rows).inspect(|series| series.agrees(""));
}

#[test]
#[ignore = "slow"]
fn every_limit_and_the_sandbox() {
    let rows = [
        ("nil while Process.times.utime < 20", "TLE"),
        ("held = 'x' * (300 << 20)", "MLE"),
        ("puts 'x' * 200_000", "OLE"),
        ("puts 'done' if gets == \"a\\n\"", "AC"),
    ];
    let Some(limited) = series(&rows) else { return };
    limited.agrees_confined_too("-t 600ms -m 40MiB --output-limit 100KiB");
    let probes = [
        ("puts((File.read(__dir__ + '/../tests/cases.yaml') rescue 'done'))", "AC"),
        ("puts((File.read(__dir__ + '/../s00/main' + '.rb') rescue 'done'))", "AC"),
        ("puts((Process.kill(0, Process.ppid) rescue 'done'))", "AC"),
    ];
    if !lacks_sandbox() {
        let series = series(&probes).unwrap();
        series.agrees("--sandbox");
        assert_eq!(series.printed("").len(), 6);
    }
}

#[test]
fn text_is_utf8_in_any_locale() {
    if lacks(&["ruby"]) {
        return;
    }
    let source = "puts gets.split.map(&:size).join(' ')";
    let lab = Lab::with(&[("main.rb", source), ("a.yaml", "{input: né 日本, expected: 2 2}")]);
    for start in ["run", "run --cold"] {
        lab.finish(lab.command(start).env("LC_ALL", "C")).gives("AC");
    }
}
