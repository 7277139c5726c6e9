use super::policy::Policy;
use super::*;
use crate::chess::Position;
use crate::ordering::Aim;
use crate::testing::{FIXTURE, for_random_positions, mirrored, position};

/// The node's moves in SAN, and the probes that they cost.
fn order(picker: &mut Tension, node: &Node) -> (Vec<String>, u64) {
    let mut meter = Meter::unlimited();
    picker.start(node);
    let moves = std::iter::from_fn(|| picker.next(node, &mut meter).unwrap());
    (moves.map(|pick| node.position.san(pick.mv)).collect(), meter.work().probes)
}

fn inner(position: &Position, aim: Aim, depth: i32) -> Node<'_> {
    Node { aim, depth, ply: 2, is_pv: false, ..Node::root(position) }
}

fn first(node: &Node) -> String {
    order(&mut Tension::default(), node).0.swap_remove(0)
}

const fn cutoff_at(enough: i32, passes_left: i32) -> Aim {
    Aim::Material { needed: -999, enough, passes_left }
}

#[test]
fn the_built_in_policies_fit_the_terms() {
    assert!(BUILT_IN.iter().all(|policy| *policy != Policy::default()));
}

#[test]
fn a_file_of_another_length_or_version_is_no_policy() {
    let whole = include_bytes!("weights/play.bin").to_vec();
    let (mut newer, longer) = (whole.clone(), [&whole[..], &[0; 2]].concat());
    newer["tension-policy ".len()] += 1;
    for bytes in [&whole[..whole.len() - 1], &whole[..whole.len() - 2], &longer, &newer, &[]] {
        assert!(Policy::from_bytes(bytes).is_none());
    }
}

#[test]
fn near_the_horizon_an_attacked_piece_is_rescued_to_a_safe_square() {
    let position = position("4k3/8/2p5/8/3p4/2N5/7P/4K3 w - -");
    let (moves, _) = order(&mut Tension::default(), &inner(&position, Aim::Value, 1));
    assert!(moves[..6].iter().all(|text| text.starts_with('N')), "{moves:?}");
    assert_eq!(moves[moves.len() - 2..], ["Nb5", "Nd5"]);
}

#[test]
fn a_check_comes_first_only_if_the_node_can_afford_it() {
    // The one check gives up the knight.
    let position = position("6k1/6pp/8/8/p3N3/1P6/8/4K3 w - -");
    assert_eq!(first(&inner(&position, cutoff_at(-3, 0), 1)), "Nf6+");
    assert_eq!(first(&inner(&position, cutoff_at(-2, 0), 1)), "bxa4");
    assert_eq!(first(&inner(&position, Aim::Survive, 2)), "Nf6+");
    assert_eq!(first(&inner(&position, Aim::Value, 1)), "bxa4");
}

#[test]
fn a_check_that_a_later_pass_will_search_is_the_one_with_fewest_replies() {
    let (crowded, mut picker) = (position("4k3/8/8/8/8/8/R7/6KQ w - -"), Tension::default());
    assert_eq!(order(&mut picker, &inner(&crowded, cutoff_at(0, 0), 1)).1, 0);
    let replies = |text: &str| crowded.after(crowded.parse_move(text).unwrap()).count_moves();
    let (moves, probes) = order(&mut picker, &inner(&crowded, cutoff_at(0, 1), 1));
    let counts = || moves.iter().filter(|text| text.ends_with('+')).map(|text| replies(text));
    assert!(counts().min() < counts().max() && probes == counts().count() as u64);
    assert_eq!(Some(replies(&moves[0])), counts().min());
}

#[test]
fn the_key_is_paid_for_at_the_root_and_deep_on_the_principal_variation() {
    let fixture = position(FIXTURE);
    let pays = |ply, depth, is_pv| {
        order(&mut Tension::default(), &Node { ply, depth, is_pv, ..Node::root(&fixture) }).1 > 0
    };
    assert!(pays(0, 1, true) && pays(3, 6, true));
    assert!(!pays(3, 5, true) && !pays(3, 9, false));
}

#[test]
fn a_root_pays_for_the_key_once_in_each_search() {
    let (start, mut picker) = (Position::default(), Tension::default());
    let later = Node { depth: 2, tt_move: start.parse_move("e4").ok(), ..Node::root(&start) };
    let (_, probes) = order(&mut picker, &Node::root(&start));
    assert_eq!(order(&mut picker, &later).1, 0);
    assert!(probes > 0 && order(&mut picker, &Node::root(&start)).1 == probes);
}

#[test]
fn the_policy_treats_both_colours_alike() {
    // These two break their ties by square.
    let picker = Tension::without(Parts::KEY | Parts::SAFETY);
    for_random_positions(40, |position| {
        let mirror = mirrored(position);
        for mv in position.legal_moves() {
            let twin = Move { from: mv.from.flip_rank(), to: mv.to.flip_rank(), ..mv };
            let opinion =
                |of, mv| picker.nodes[&Node::root(of)].judge.opinion(&Node::root(of), mv).unwrap();
            assert_eq!(opinion(position, mv), opinion(&mirror, twin), "{position} {mv}");
        }
    });
}

#[test]
fn skipping_the_quiet_moves_keeps_the_captures() {
    let position = position("4k3/8/2p5/1r1p3n/P7/8/8/3QK3 w - -");
    let node = Node::root(&position);
    for given in [1, 3] {
        let (mut picker, mut meter) = (Tension::default(), Meter::unlimited());
        picker.start(&node);
        let mut next =
            |picker: &mut Tension| picker.next(&node, &mut meter).unwrap().map(|it| it.mv);
        let early: Vec<_> = (0..given).filter_map(|_| next(&mut picker)).collect();
        picker.skip_quiets(&node);
        let late: Vec<_> = std::iter::from_fn(|| next(&mut picker)).collect();
        assert!(late.iter().all(|&mv| !position.is_quiet(mv)));
        assert_eq!(early.iter().chain(&late).filter(|&&mv| !position.is_quiet(mv)).count(), 3);
    }
}
