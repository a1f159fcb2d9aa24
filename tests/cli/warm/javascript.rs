//! Node, whose start is quicker once V8's flags are set back.

use super::Series;
use crate::support::lacks;

#[test]
fn the_stack_stays_deep_and_nothing_is_said() {
    if lacks(&["node"]) {
        return;
    }
    let deep = "const depth = (n) => n && 1 + depth(n - 1);\n\
        const show = () => console.log(depth(2e5) && 'done');\n";
    let endings = [
        ("show()", "AC"),
        ("require('readline').createInterface(process.stdin).on('close', async () => show())", "AC"),
        ("require('vm').runInNewContext('const f = (n) => n && 1 + f(n - 1); f(2e5)'); show()", "AC"),
        ("console.log(process.noDeprecation, Object.keys(process).length)", "WA"),
        ("process.on('warning', (it) => console.log(it.code)); process.emitWarning('', 'DeprecationWarning', 'done')", "AC"),
        ("console.log(new Set([...'zyx', 9, 1]), Object.keys({b: 1, a: 2, 3: 3}))", "WA"),
        ("new (require('worker_threads').Worker)('console.log(`done`)', {eval: true})", "AC"),
        ("null.x", "RE"),
    ]
    .map(|(ending, verdict)| (format!("process.removeAllListeners('warning');\n{deep}{ending}"), verdict));
    let rows = endings.each_ref().map(|(source, verdict)| (&**source, *verdict));
    Series::new("js", &rows).agrees("");
}
