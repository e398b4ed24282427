//! Collecting artifacts: flying the gear ship, prospecting a foundry, and finding its artifact.

use super::{Game, PlanetState, PlayerId, Refusal, SilverStock, Voyage, require};
use crate::{
    game::world::{
        ArtifactSearch, Energy, PlanetType, Seconds,
        rules::{ArtifactRules, Prospecting},
    },
    play::sim::{Find, Needs, PlanetIndex, Prospect, ShipMove, Step},
};

/// A player's one gear ship.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GearShip {
    /// The planet that the ship is on, or is flying to.
    pub planet: PlanetIndex,
    /// When the ship landed there, or will land.
    pub arrives: Seconds,
}

impl Game<'_> {
    pub fn artifact_rules(&self) -> ArtifactRules {
        self.graph.world.rules.artifacts()
    }

    pub fn gear_ship(&self, player: PlayerId) -> Option<GearShip> {
        self.players[player].gear_ship
    }

    /// Gives the player a gear ship, if the rules have one.
    pub fn give_gear_ship(&mut self, player: PlayerId, ship: GearShip) {
        self.players[player].gear_ship = self.artifact_rules().needs_gear_ship().then_some(ship);
    }

    /// Whether the player's gear ship is on `planet` at `time`, if the ship is not sent anywhere before then.
    pub fn has_gear_ship_on(&self, player: PlayerId, planet: PlanetIndex, time: Seconds) -> bool {
        self.gear_ship(player).is_some_and(|ship| ship.planet == planet && ship.arrives <= time)
    }

    /// Whether the rules about the gear ship let the player prospect `foundry`, or find its artifact, at `time`.
    pub fn is_equipped_at(&self, player: PlayerId, foundry: PlanetIndex, time: Seconds) -> bool {
        match self.artifact_rules().prospecting {
            Prospecting::WithGearShip => self.has_gear_ship_on(player, foundry, time),
            Prospecting::WithEnergy { .. } => true,
            Prospecting::Impossible => false,
        }
    }

    /// The energy that `foundry` must hold in order to be prospected.
    pub fn energy_to_prospect(&self, foundry: PlanetIndex) -> Energy {
        let Prospecting::WithEnergy { percent } = self.artifact_rules().prospecting else {
            return Energy::ZERO;
        };
        Energy(self.node(foundry).stats.energy_cap.saturating_mul(percent).div_ceil(100))
    }

    /// The points of the artifacts that the player has found.
    pub fn artifact_points(&self, player: PlayerId) -> f64 {
        self.players[player].artifact_points
    }

    pub(super) fn move_ship(
        &mut self,
        player: PlayerId,
        from: PlanetIndex,
        to: PlanetIndex,
    ) -> Result<Voyage, Refusal> {
        require(self.has_gear_ship_on(player, from, self.now), Refusal::NoGearShip)?;
        require(!self.is_blocked(player, to), Refusal::Blocked)?;
        let edge = self.edge_with(from, to, &self.node(from).stats).ok_or(Refusal::NothingArrives)?;
        // The contract counts a ship apart from its player's other voyages, so this test is stricter than it must be.
        require(self.accepts_voyage(player, to), Refusal::TooManyArrivals)?;

        // Like any move, this brings both planets up to date, which rounds their energy.
        let target = self.current_state(to);
        self.states.insert(from, self.current_state(from));
        self.states.insert(to, PlanetState { pending: target.pending + 1, ..target });

        let arrives = self.now + edge.time;
        let sender = &mut self.players[player];
        let step_index = Some(sender.plan.steps.len());
        sender.gear_ship = Some(GearShip { planet: to, arrives });
        sender.plan.steps.push(Step::ShipMove(ShipMove {
            time: self.now,
            from,
            to,
            arrives,
            needs: Needs::default(),
        }));
        let voyage = Voyage {
            arrives,
            player,
            to,
            arriving: Energy::ZERO,
            silver: SilverStock::default(),
            step_index,
        };
        self.launch(voyage);
        Ok(voyage)
    }

    pub(super) fn prospect(&mut self, player: PlayerId, foundry: PlanetIndex) -> Result<(), Refusal> {
        let state = self.foundry_state(player, foundry)?;
        require(state.artifact_search == ArtifactSearch::NotStarted, Refusal::AlreadyProspected)?;
        require(state.energy >= self.energy_to_prospect(foundry), Refusal::NotEnoughEnergy)?;

        self.states.insert(foundry, PlanetState { artifact_search: ArtifactSearch::Prospected, ..state });
        let needs_gear_ship = self.artifact_rules().needs_gear_ship();
        let prospect = Prospect { time: self.now, at: foundry, needs: Needs::default(), needs_gear_ship };
        self.players[player].plan.steps.push(Step::Prospect(prospect));
        Ok(())
    }

    pub(super) fn find_artifact(&mut self, player: PlayerId, foundry: PlanetIndex) -> Result<(), Refusal> {
        let state = self.foundry_state(player, foundry)?;
        require(state.artifact_search == ArtifactSearch::Prospected, Refusal::NothingToFind)?;
        let rules = self.artifact_rules();
        let is_prospect = |step: &&Step| matches!(step, Step::Prospect(made) if made.at == foundry);
        let is_in_time = match self.plan(player).steps.iter().rfind(is_prospect) {
            Some(prospect) => (Seconds(1)..=rules.time_to_find).contains(&(self.now - prospect.time())),
            // The foundry was prospected before this game was set up, and at least half of its time was left.
            None => self.now + self.now <= rules.time_to_find,
        };
        require(is_in_time, Refusal::NothingToFind)?;

        self.states.insert(foundry, PlanetState { artifact_search: ArtifactSearch::Over, ..state });
        let planet = &self.graph.node(foundry).planet;
        let find = Find {
            time: self.now,
            at: foundry,
            artifact: self.graph.world.artifact(planet),
            points: self.graph.node(foundry).artifact_points,
            needs: Needs::default(),
            needs_gear_ship: rules.needs_gear_ship(),
        };
        self.players[player].artifact_points += find.points;
        self.players[player].plan.steps.push(Step::Find(find));
        Ok(())
    }

    /// The state of a foundry at which the player may prospect or find.
    fn foundry_state(&self, player: PlayerId, foundry: PlanetIndex) -> Result<PlanetState, Refusal> {
        let state = self.active_state(player, foundry)?;
        require(self.node(foundry).planet.kind == PlanetType::Foundry, Refusal::NotAFoundry)?;
        require(self.is_equipped_at(player, foundry, self.now), Refusal::NoGearShip)?;
        Ok(state)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        game::world::{Planet, World},
        play::{
            sim::{
                PlanetGraph,
                engine::{Action, Holding},
            },
            test_support::{graph, planet},
        },
    };

    const PROSPECT: Action = Action::Prospect { planet: 1 };
    const FIND: Action = Action::Find { planet: 1 };

    /// A home, a foundry of level 2 that is 300 away, and another plain planet.
    fn planets(world: &World) -> PlanetGraph<'_> {
        let foundry = Planet { kind: PlanetType::Foundry, ..planet(world, 300, 500, 2) };
        graph(world, [planet(world, 0, 500, 0), foundry, planet(world, 900, 500, 0)])
    }

    fn game_with_foundry<'g>(graph: &'g PlanetGraph, energy: Energy) -> Game<'g> {
        let mut game = Game::new(graph, &[0]);
        game.give(0, Holding { planet: 1, energy, ..Holding::default() });
        game
    }

    #[test]
    fn the_gear_ship_must_stay_on_the_foundry_from_the_prospect_to_a_timely_find() {
        let world = World::preset("round5").unwrap();
        let graph = planets(&world);
        let mut game = game_with_foundry(&graph, Energy(1));
        assert_eq!(game.act(0, Action::MoveShip { from: 1, to: 2 }), Err(Refusal::NoGearShip));
        let flight = game.act(0, Action::MoveShip { from: 0, to: 1 }).unwrap().unwrap();
        assert_eq!((flight.arrives, game.junk(0)), (Seconds(400), 0));
        game.run_until(Seconds(399));
        assert_eq!(game.act(0, PROSPECT), Err(Refusal::NoGearShip));
        game.run_until(Seconds(400));
        assert_eq!(game.act(0, FIND), Err(Refusal::NothingToFind));
        game.act(0, PROSPECT).unwrap();
        assert_eq!(game.act(0, PROSPECT), Err(Refusal::AlreadyProspected));

        let find_at = |time| {
            let mut game = game.clone();
            game.run_until(Seconds(time));
            game.act(0, FIND).is_ok() && game.act(0, FIND).is_err()
        };
        assert_eq!([400, 401, 1675, 1676].map(find_at), [false, true, true, false]);
        game.act(0, Action::MoveShip { from: 1, to: 2 }).unwrap();
        game.run_until(Seconds(410));
        assert_eq!(game.act(0, FIND), Err(Refusal::NoGearShip));
    }

    #[test]
    fn each_fork_has_its_own_rule_for_prospecting() {
        let prospect =
            |world: &World, energy| game_with_foundry(&planets(world), Energy(energy)).act(0, PROSPECT);
        // The foundry's cap is 1,600.
        let round4 = World::preset("round4").unwrap();
        assert_eq!(prospect(&round4, 1_535_999), Err(Refusal::NotEnoughEnergy));
        assert_eq!(prospect(&round4, 1_536_000), Ok(None));
        let mud = World::preset("mud-v0.1.1").unwrap().with("INNER_RADIUS", "0").unwrap();
        assert_eq!(prospect(&mud, 1), Ok(None));
        let without_gear =
            World::preset("arena").unwrap().with("SPACESHIPS", "[true, true, true, false, true]").unwrap();
        assert_eq!(Game::new(&planets(&without_gear), &[0]).gear_ship(0), None);
        assert_eq!(prospect(&without_gear, 1_600_000), Err(Refusal::NoGearShip));
    }
}
