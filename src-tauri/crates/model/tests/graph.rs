//! Seeded properties of the graph, checked against rules written out again in the plainest way.

use std::collections::BTreeSet;

use patchbay_model::{Canvas, Change, Code, Guardrail, Kind, Node, NodeId, Reach, parse};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

const NODES: usize = 10;
const GUARDRAILS: [&str; 5] =
    ["terminal_read_only", "file_read_only", "specification_read_only", "note_read_only", "messages_held"];

fn change(value: Value) -> Change {
    parse(value).expect("the change is well formed")
}

fn node_id() -> impl Strategy<Value = String> {
    (0..NODES).prop_map(|n| format!("n{n}"))
}

fn wire_id() -> impl Strategy<Value = String> {
    (0..40).prop_map(|n| format!("w{n}"))
}

/// Documents share two paths, so that one file often has several nodes.
fn add(id: String) -> impl Strategy<Value = Change> {
    let agent = json!({"kind": "agent", "driver": "external"});
    let kinds = vec![
        agent.clone(),
        agent.clone(),
        agent,
        json!({"kind": "terminal"}),
        json!({"kind": "terminal"}),
        json!({"kind": "file", "path": "a"}),
        json!({"kind": "file", "path": "b"}),
        json!({"kind": "specification", "path": "a"}),
        json!({"kind": "note"}),
        json!({"kind": "schedule", "payload": "true"}),
        json!({"kind": "monitor", "path": "a"}),
    ];
    select(kinds).prop_map(move |mut node| {
        (node["op"], node["id"]) = (json!("add_node"), json!(id));
        change(node)
    })
}

/// Any change, valid or not.
fn any_change() -> impl Strategy<Value = Change> {
    let env = || select(vec!["A", "B", "PATH"]);
    let guardrail = |odds| prop::option::weighted(odds, select(GUARDRAILS.to_vec()));
    prop_oneof![
        20 => (wire_id(), node_id(), node_id(), prop::option::weighted(0.3, env()), guardrail(0.2)).prop_map(
            |(id, a, b, env, guardrail)| {
                change(json!({"op": "connect", "id": id, "a": a, "b": b, "env": env, "guardrail": guardrail}))
            }
        ),
        20 => (wire_id(), guardrail(0.9))
            .prop_map(|(id, guardrail)| change(json!({"op": "set_guardrail", "id": id, "guardrail": guardrail}))),
        2 => (wire_id(), env()).prop_map(|(id, env)| change(json!({"op": "set_env", "id": id, "env": env}))),
        2 => wire_id().prop_map(|id| change(json!({"op": "disconnect", "id": id}))),
        2 => node_id().prop_flat_map(add),
        1 => node_id().prop_map(|id| change(json!({"op": "update_node", "id": id, "label": "same"}))),
        1 => node_id().prop_map(|id| change(json!({"op": "remove_node", "id": id}))),
    ]
}

/// The changes that are accepted when each is tried in turn, and the canvas that they lead to.
fn accepted(start: &Canvas, changes: Vec<Change>) -> (Vec<Change>, Canvas) {
    let mut canvas = start.clone();
    let mut accept = |change: &Change| canvas.with_changes(vec![change.clone()]).map(|next| canvas = next).is_ok();
    (changes.into_iter().filter(|change| accept(change)).collect(), canvas)
}

fn canvas() -> impl Strategy<Value = Canvas> {
    let nodes: Vec<_> = (0..NODES).map(|n| add(format!("n{n}"))).collect();
    (nodes, prop::collection::vec(any_change(), 0..150))
        .prop_map(|(nodes, changes)| accepted(&Canvas::default(), [nodes, changes].concat()).1)
}

fn agents(canvas: &Canvas) -> impl Iterator<Item = &NodeId> {
    canvas.nodes.iter().filter(|node| node.kind() == Kind::Agent).map(|node| &node.id)
}

fn component(canvas: &Canvas, start: &NodeId) -> BTreeSet<NodeId> {
    let mut found = BTreeSet::from([start.clone()]);
    for wire in canvas.connections.iter().cycle().take(canvas.connections.len() * NODES) {
        if found.contains(&wire.a) || found.contains(&wire.b) {
            found.extend([wire.a.clone(), wire.b.clone()]);
        }
    }
    found
}

fn is_guarded(canvas: &Canvas, agent: &NodeId, node: &Node) -> bool {
    Reach::of(canvas, agent).guardrail_on(node, |a, b| a == b).is_some()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(2026), failure_persistence: None, ..Default::default() })]

    #[test]
    fn reach_is_the_connected_component_and_hides_everything_else(canvas in canvas()) {
        for agent in agents(&canvas) {
            let (reach, expected) = (Reach::of(&canvas, agent), component(&canvas, agent));
            prop_assert_eq!(reach.nodes().map(|node| node.id.clone()).collect::<BTreeSet<_>>(), expected.clone());
            prop_assert!(reach.connections().all(|wire| expected.contains(&wire.a) && expected.contains(&wire.b)));
            let absent = reach.find("no such node");
            prop_assert_eq!(absent.as_ref().map_err(|error| error.code), Err(Code::NotReachable));
            for node in &canvas.nodes {
                let answer = if expected.contains(&node.id) { Ok(node) } else { absent.clone() };
                prop_assert_eq!(reach.find(node.id.as_str()), answer);
            }
            let labelled = reach.nodes().filter(|node| node.label == "same").count();
            prop_assert_eq!(reach.find("same").is_ok(), labelled == 1);
        }
    }

    #[test]
    fn a_guardrail_binds_its_own_agent_on_its_own_node_or_file_and_nothing_else(canvas in canvas()) {
        for (agent, node) in agents(&canvas).flat_map(|agent| canvas.nodes.iter().map(move |node| (agent, node))) {
            let path = node.settings.document_path();
            let same = |other: &&Node| other.id == node.id || (path.is_some() && other.settings.document_path() == path);
            let expected = canvas.nodes.iter().filter(same).any(|other| {
                canvas.connections.iter().any(|wire| {
                    BTreeSet::from([&wire.a, &wire.b]) == BTreeSet::from([agent, &other.id])
                        && wire.guardrail.is_some_and(|guardrail| guardrail != Guardrail::MessagesHeld)
                })
            });
            prop_assert_eq!(is_guarded(&canvas, agent, node), expected);
        }
    }

    #[test]
    fn no_new_wire_lifts_a_guardrail(before in canvas(), mut changes in prop::collection::vec(any_change(), 60)) {
        changes.retain(|change| matches!(change, Change::Connect { .. } | Change::AddNode(_)));
        let (_, after) = accepted(&before, changes);
        for (agent, node) in agents(&before).flat_map(|agent| before.nodes.iter().map(move |node| (agent, node))) {
            prop_assert!(is_guarded(&after, agent, node) || !is_guarded(&before, agent, node));
        }
    }

    #[test]
    fn a_batch_is_all_of_its_changes_or_none(
        before in canvas(),
        mut changes in prop::collection::vec(any_change(), 40),
        place in any::<prop::sample::Index>(),
    ) {
        // One batch may not reuse the id of a node that it removes.
        changes.retain(|change| !matches!(change, Change::AddNode(_)));
        let (mut batch, stepwise) = accepted(&before, changes);
        prop_assert_eq!(before.with_changes(batch.clone()), Ok(stepwise));

        let place = place.index(batch.len() + 1);
        batch.insert(place, change(json!({"op": "remove_node", "id": "ghost"})));
        let is_alone = batch.len() == 1;
        let message = before.with_changes(batch).map(drop).map_err(|error| error.message).expect_err("it is refused");
        let position = format!("Change {} of", place + 1);
        prop_assert!(message.contains("ghost") && (is_alone || message.contains(&position)));
    }

    #[test]
    fn a_diff_holds_exactly_what_changed(before in canvas(), changes in prop::collection::vec(any_change(), 40)) {
        let (_, after) = accepted(&before, changes);
        let diff = before.diff(&after);
        let is_replaced = |id| diff.removed_nodes.contains(id) || diff.nodes.iter().any(|node| node.id == *id);
        let rebuilt: Vec<_> = before.nodes.iter().filter(|node| !is_replaced(&node.id)).chain(&diff.nodes).collect();
        prop_assert!(rebuilt.len() == after.nodes.len() && after.nodes.iter().all(|node| rebuilt.contains(&node)));
        prop_assert!(diff.connections.iter().all(|wire| !before.connections.contains(wire)));
        prop_assert!(after.connections.iter().all(|it| before.connections.contains(it) || diff.connections.contains(it)));
    }

    #[test]
    fn no_sequence_of_changes_makes_an_invalid_canvas(canvas in canvas()) {
        let (mut pairs, mut variables, mut scheduled) = (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
        for wire in &canvas.connections {
            let mut ends = [canvas.node(&wire.a)?, canvas.node(&wire.b)?];
            ends.sort_by_key(|node| (node.kind().to_string(), &node.id));
            let [first, second] = ends;
            prop_assert!(first.id != second.id && pairs.insert((&first.id, &second.id)));
            let (guardrail, has_env) = match (first.kind(), second.kind()) {
                (Kind::Agent, Kind::Terminal) => (Some(Guardrail::TerminalReadOnly), false),
                (Kind::Agent, Kind::File) => (Some(Guardrail::FileReadOnly), false),
                (Kind::Agent, Kind::Specification) => (Some(Guardrail::SpecificationReadOnly), false),
                (Kind::Agent, Kind::Note) => (Some(Guardrail::NoteReadOnly), false),
                (Kind::Agent, Kind::Agent) => (Some(Guardrail::MessagesHeld), false),
                (Kind::Agent, Kind::Monitor | Kind::Schedule) | (Kind::Schedule, Kind::Terminal) => (None, false),
                (Kind::File | Kind::Specification, Kind::Terminal) => (None, true),
                pair => return Err(TestCaseError::fail(format!("{pair:?} were connected"))),
            };
            prop_assert!(wire.guardrail.is_none() || wire.guardrail == guardrail);
            prop_assert_eq!(wire.env.is_some(), has_env);
            prop_assert!(wire.env.iter().all(|name| name != "PATH" && variables.insert((&second.id, name))));
            prop_assert!(ends.iter().filter(|node| node.kind() == Kind::Schedule).all(|node| scheduled.insert(&node.id)));
        }
    }

    #[test]
    fn a_node_without_a_place_lands_on_no_other(canvas in canvas()) {
        for (index, node) in canvas.nodes.iter().enumerate() {
            for (a, b) in canvas.nodes[..index].iter().map(|other| (other.geometry, node.geometry)) {
                prop_assert!(a.x + a.width <= b.x || b.x + b.width <= a.x || a.y + a.height <= b.y || b.y + b.height <= a.y);
            }
        }
    }
}
