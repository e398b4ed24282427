use super::*;
use crate::{
    game::world::World,
    play::test_support::{graph, planet, without_junk},
};

/// A row of planets with these levels, 20 apart, in a part of the world where every fork allows moves.
fn row<'w>(world: &'w World, levels: &[u8]) -> PlanetGraph<'w> {
    let y = world.radius() as i32 - 1000;
    graph(world, (0..).zip(levels).map(|(index, &level)| planet(world, 20 * index, y, level)))
}

fn send(
    game: &mut Game,
    player: PlayerId,
    from: PlanetIndex,
    to: PlanetIndex,
    units: u64,
) -> Result<Voyage, Refusal> {
    game.act(player, Action::Send { from, to, energy: Energy::from_units(units), silver: Silver::ZERO })
        .map(Option::unwrap)
}

fn wait(game: &mut Game, seconds: u64) -> Vec<bool> {
    let until = game.now + Seconds(seconds);
    std::iter::from_fn(|| game.advance(until)).map(|arrival| arrival.captures).collect()
}

#[test]
fn one_player_captures_anothers_planet() {
    let world = without_junk("round5");
    let graph = row(&world, &[0, 0, 0]);
    let mut game = Game::new(&graph, &[0, 2]);

    // The second player takes the middle planet with next to nothing: 6 * 2^(-20/99) - 5 is 0.215.
    assert_eq!(send(&mut game, 1, 2, 1, 6).unwrap().arriving, Energy(215));
    assert_eq!(wait(&mut game, 26), [true]);
    assert_eq!(game.current_state(1).owner, Some(1));

    // 37.597 arrives 26 seconds later. By then the planet has grown to 0.331, which counts as 1.324 at a
    // defense of 400.
    assert_eq!(send(&mut game, 0, 0, 1, 49).unwrap().arriving, Energy(37_597));
    assert_eq!(wait(&mut game, 26), [true]);
    let taken = game.current_state(1);
    assert_eq!((taken.owner, taken.energy), (Some(0), Energy(37_597 - 1324)));
    assert_eq!(game.holdings(1).map(|(index, _)| index).collect::<Vec<_>>(), [2]);
    assert_eq!(send(&mut game, 1, 1, 2, 10), Err(Refusal::NotOwned));

    // An attack that is too weak only wears the planet down.
    send(&mut game, 1, 2, 1, 30).unwrap();
    let mut undisturbed = Game::new(&graph, &[1]);
    undisturbed
        .states
        .insert(1, PlanetState { owner: Some(0), energy: taken.energy, ..PlanetState::default() });
    wait(&mut undisturbed, 26);
    assert_eq!(wait(&mut game, 26), [false]);
    assert_eq!(undisturbed.current_state(1).energy - game.current_state(1).energy, Energy(21_079 / 4));
}

#[test]
fn moves_that_the_contract_would_revert_are_refused() {
    let world = World::preset("round5").unwrap().with("SPACE_JUNK_LIMIT", "44").unwrap();
    let graph = row(&world, &[0, 0, 1]);
    let mut game = Game::new(&graph, &[0]);
    assert_eq!(send(&mut game, 0, 0, 1, 50), Err(Refusal::NotEnoughEnergy));
    assert_eq!(send(&mut game, 0, 0, 1, 5), Err(Refusal::NothingArrives));
    send(&mut game, 0, 0, 1, 7).unwrap();
    assert_eq!(game.junk_room(0), 24);
    assert_eq!(send(&mut game, 0, 0, 2, 20), Err(Refusal::TooMuchJunk));
    send(&mut game, 0, 0, 1, 7).unwrap();
    assert_eq!(game.junk_room(0), 24, "only the first move takes the junk");
}

#[test]
fn each_fork_has_its_own_limit_on_arrivals() {
    for (preset, limit) in
        [("round5", 6), ("ares-v0.1.5", 8), ("aztec", 10), ("mud-v0.1.3", 6), ("punk-r1", 30)]
    {
        let world = without_junk(preset);
        let graph = row(&world, &[0, 0]);
        let mut game = Game::new(&graph, &[0]);
        // A move of one unit must deliver something, so the cap is small: in round 5, a move loses a
        // twentieth of the cap. In Aztec the cap is large, because a planet cannot hold more than its cap.
        let energy_cap = if preset == "aztec" { 100_000 } else { 1000 };
        game.set_stats(0, Stats { energy_cap, range: 100_000, ..graph.node(0).stats });
        game.states
            .insert(0, PlanetState { owner: Some(0), energy: Energy(90_000), ..PlanetState::default() });
        let accepted = (0..40).take_while(|_| send(&mut game, 0, 0, 1, 1).is_ok()).count();
        assert_eq!(accepted, limit, "{preset}");
        assert_eq!(send(&mut game, 0, 0, 1, 1), Err(Refusal::TooManyArrivals), "{preset}");
    }
}

#[test]
fn under_ares_an_owners_voyages_leave_room_for_as_many_attacks() {
    let world = without_junk("ares-v0.1.5");
    let graph = row(&world, &[0, 0, 0]);
    let mut game = Game::new(&graph, &[0, 2]);
    game.states.insert(1, PlanetState { owner: Some(0), ..PlanetState::default() });
    for (player, home) in [(0, 0), (1, 2)] {
        game.set_stats(home, Stats { energy_cap: 1000, range: 100_000, ..graph.node(home).stats });
        let accepted = (0..40).take_while(|_| send(&mut game, player, home, 1, 1).is_ok()).count();
        assert_eq!(accepted, 8, "player {player}");
    }
}

#[test]
fn under_punk_a_planet_neither_grows_nor_sends_until_its_junk_is_taken() {
    let world = World::preset("punk-r1").unwrap();
    let graph = row(&world, &[0, 0]);
    let mut game = Game::new(&graph, &[0]);
    wait(&mut game, 100);
    assert_eq!(game.current_state(0).energy, physics::HOME_ENERGY);
    assert_eq!(send(&mut game, 0, 0, 1, 30), Err(Refusal::JunkNotTaken));

    game.act(0, Action::TakeJunk { planet: 0 }).unwrap();
    send(&mut game, 0, 0, 1, 30).unwrap();
    assert_eq!(game.junk_room(0), 950, "the move costs none");
    assert_eq!(game.act(0, Action::TakeJunk { planet: 1 }), Err(Refusal::NotOwned));
    assert_eq!(wait(&mut game, 20), [true]);
    let captured = game.current_state(1).energy;
    wait(&mut game, 100);
    assert_eq!(game.current_state(1).energy, captured);

    game.act(0, Action::TakeJunk { planet: 1 }).unwrap();
    wait(&mut game, 100);
    assert!(game.current_state(1).energy > captured && game.junk_room(0) == 900);
    assert_eq!(game.act(0, Action::TakeJunk { planet: 1 }), Err(Refusal::NoJunkToTake));
}

#[test]
fn changed_stats_hold_in_one_game_alone() {
    let world = without_junk("round5");
    let graph = row(&world, &[0, 0]);
    let mut upgraded = Game::new(&graph, &[0]);
    let mut plain = Game::new(&graph, &[0]);
    upgraded.set_stats(0, Stats { speed: 150, range: 200, ..graph.node(0).stats });
    let [fast, usual] = [&mut upgraded, &mut plain].map(|game| send(game, 0, 0, 1, 40).unwrap());
    assert_eq!((fast.arrives, usual.arrives), (Seconds(13), Seconds(26)));
    assert!(fast.arriving > usual.arriving);
}

#[test]
fn abandoning_sheds_junk_but_not_from_a_home_or_with_a_voyage_on_its_way() {
    let world = World::preset("round5").unwrap().with("SPACE_JUNK_LIMIT", "25").unwrap();
    let graph = row(&world, &[0, 0, 1]);
    let mut game = Game::new(&graph, &[0]);
    let abandon = |game: &mut Game, from, to| game.act(0, Action::Abandon { from, to }).map(|_| ());
    assert_eq!(abandon(&mut game, 0, 1), Err(Refusal::CannotAbandon));
    send(&mut game, 0, 0, 1, 40).unwrap();
    wait(&mut game, 100);
    send(&mut game, 0, 0, 1, 20).unwrap();
    assert_eq!(abandon(&mut game, 1, 2), Err(Refusal::CannotAbandon));
    wait(&mut game, 100);

    // Abandoning sheds 20 junk, which makes room for the target's 25.
    assert_eq!(send(&mut game, 0, 1, 2, 40), Err(Refusal::TooMuchJunk));
    assert_eq!(abandon(&mut game, 1, 2), Ok(()));
    assert_eq!((game.junk_room(0), game.current_state(1).junk, game.current_state(1).owner), (0, 20, None));
}

#[test]
fn forks_without_junk_have_no_abandoning_and_some_have_a_least_withdrawal() {
    for (preset, can_abandon, withdraws_little) in [
        ("round5", true, true),
        ("round4", false, true),
        ("aztec", false, true),
        ("ares-v0.1.2", false, true),
        ("ares-v0.1.3", false, false),
        ("punk-r1", false, false),
    ] {
        let world = World::preset(preset).unwrap();
        let rip = crate::game::world::Planet {
            kind: PlanetType::SpacetimeRip,
            ..planet(&world, 0, world.radius() as i32 - 1000, 2)
        };
        let graph = graph(&world, [rip]);
        let mut game = Game::empty(&graph);
        let player = game.add_player(Entrant::default());
        let fifth = Silver(graph.node(0).stats.silver_cap / 5);
        game.give(player, Holding { silver: fifth + fifth, ..Holding::default() });
        assert_eq!(game.can_abandon(0), can_abandon, "{preset}");
        let mut withdraw = |silver| game.act(player, Action::Withdraw { planet: 0, silver }).is_ok();
        assert_eq!((withdraw(fifth - Silver(1)), withdraw(fifth)), (withdraws_little, true), "{preset}");
    }
}
