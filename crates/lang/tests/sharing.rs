//! What all instances of a block have in common is evaluated once.

use planwalk_lang::*;

const COUNT: i64 = 2_000;

struct Instance<'a> {
    index: i64,
    servers: &'a Value,
    budget: &'a Budget,
    memo: &'a Memo,
}

impl Scope for Instance<'_> {
    fn resolve(&self, reference: &Traversal) -> Result<(Value, usize), Diagnostic> {
        Ok(if &*reference.root == "count" { (Value::int(self.index), 1) } else { (self.servers.clone(), 0) })
    }

    fn budget(&self) -> &Budget {
        self.budget
    }

    fn memo(&self) -> Option<&Memo> {
        Some(self.memo)
    }
}

#[test]
fn instances_that_each_read_all_others_take_linear_work() {
    let server = |id| Value::object([("id".into(), Value::int(id))].into_iter().collect());
    let servers = Value::tuple((0..COUNT).map(server));
    for text in [
        "servers[count.index].id",
        "servers.*.id[count.index]",
        "(servers[*].id)[count.index]",
        "element([for server in servers : server.id], count.index + length(servers))",
        "lookup({ for server in servers : server.id => server }, count.index, null).id",
        "slice(sort(servers[*].id), 0, 1)[0] + count.index",
        "[for id in [count.index] : tolist(servers)[id].id][0]",
    ] {
        let expr = parse_expression(FileId(0), text).unwrap();
        let (budget, memo) = (Budget::new(60 * COUNT as usize), Memo::default());
        for index in 0..COUNT {
            let value = evaluate(&expr, &Instance { index, servers: &servers, budget: &budget, memo: &memo });
            assert_eq!(value, Ok(Value::int(index)), "{text}");
        }
    }
}
