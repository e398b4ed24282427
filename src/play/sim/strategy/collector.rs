//! Collecting the artifacts of the foundries that a strategy captures.

use super::{
    PlayerContext,
    ship_tour::{Stop, Tour},
};
use crate::{
    game::world::{ArtifactSearch, Seconds},
    play::{
        sim::{
            PlanetIndex, PlaySettings,
            engine::{Action, Game, GearShip, PlayerId},
        },
        tuning::opening as tuning,
    },
};

/// Chooses one player's prospects, finds and flights of the gear ship.
pub struct Collector {
    player: PlayerId,
    /// The longest pause between two steps.
    pause: Seconds,
    /// The last time at which a prospect leaves time for its find.
    last_prospect: Seconds,
    /// See [`GoalParams::ship_patience`](crate::play::tuning::GoalParams::ship_patience).
    patience: f32,
    /// The foundries that the player owns or has attacked, and whose artifacts are still there.
    foundries: Vec<PlanetIndex>,
    next_turn: Option<Seconds>,
}

impl Collector {
    pub fn new(game: &Game, player: PlayerId, play: &PlaySettings) -> Self {
        let pause = play.pace + Seconds((play.pace.0 as f32 * tuning::PACE_JITTER).ceil() as u64);
        // A person who is late must still make the last find before the end.
        let spare = game.margins.map_or(0, |margins| tuning::SPARE_DELAYS_AT_END * margins.delay.0);
        let is_quick_enough = play.pace < game.artifact_rules().time_to_find;
        let last_prospect =
            if is_quick_enough { play.horizon.0.saturating_sub(pause.0 + spare + 1) } else { 0 };
        let mut collector = Self {
            player,
            pause,
            last_prospect: Seconds(last_prospect),
            patience: play.params_in(game.graph.world).goal.ship_patience * play.horizon.0 as f32,
            foundries: Vec::new(),
            next_turn: None,
        };
        game.destinations_of(player).for_each(|planet| collector.consider(game, planet));
        collector
    }

    /// The next time at which there may be a step to take.
    pub fn next_turn(&self) -> Option<Seconds> {
        self.next_turn
    }

    /// Called when the player has sent energy to `planet`, or that energy has arrived.
    pub fn consider(&mut self, game: &Game, planet: PlanetIndex) {
        if game.graph.node(planet).artifact_points == 0.0 {
            return;
        }
        if !self.foundries.contains(&planet) {
            self.foundries.push(planet);
        }
        self.next_turn = Some(game.gear_ship(self.player).map_or(game.now, |ship| ship.arrives));
    }

    pub fn give_up(&mut self, foundry: PlanetIndex) {
        self.foundries.retain(|&other| other != foundry);
    }

    pub fn decide(&mut self, game: &Game, context: &mut PlayerContext) -> Option<Action> {
        self.next_turn = None;
        self.foundries.retain(|&foundry| game.stored_state(foundry).artifact_search != ArtifactSearch::Over);
        let ship = game.gear_ship(self.player);
        if let Some(ship) = ship.filter(|ship| ship.arrives > game.now) {
            self.next_turn = Some(ship.arrives);
            return None;
        }
        let action = self.step_at_foundry(game).or_else(|| match ship {
            Some(ship) => self.next_flight(game, context, ship),
            None => self.wait_for_growth(game),
        });
        self.next_turn = action.map(|_| game.now).or(self.next_turn);
        action
    }

    /// The player's foundries at which the rules about the gear ship allow a step now.
    fn usable_foundries(&self, game: &Game) -> impl Iterator<Item = PlanetIndex> {
        self.foundries.iter().copied().filter(move |&foundry| {
            let state = game.stored_state(foundry);
            state.owner == Some(self.player)
                && !state.awaits_junk
                && game.is_equipped_at(self.player, foundry, game.now)
        })
    }

    /// A find, or else the prospect with the most points, if the player can take either step now.
    fn step_at_foundry(&self, game: &Game) -> Option<Action> {
        let is_prospected =
            |&foundry: &_| game.stored_state(foundry).artifact_search == ArtifactSearch::Prospected;
        if let Some(planet) = self.usable_foundries(game).find(is_prospected) {
            return Some(Action::Find { planet });
        }
        let points = |&foundry: &_| game.graph.node(foundry).artifact_points;
        self.usable_foundries(game)
            .filter(|&foundry| game.now < self.last_prospect && is_full_enough(game, foundry, game.now))
            .max_by(|a, b| points(a).total_cmp(&points(b)))
            .map(|planet| Action::Prospect { planet })
    }

    /// Sets the next turn to the first time at which a foundry has grown enough to be prospected.
    fn wait_for_growth(&mut self, game: &Game) -> Option<Action> {
        let first_time = |foundry| {
            let (mut too_early, mut enough) = (game.now, self.last_prospect);
            (too_early < enough && is_full_enough(game, foundry, enough)).then_some(())?;
            while too_early + Seconds(1) < enough {
                let middle = Seconds(too_early.0.midpoint(enough.0));
                *(if is_full_enough(game, foundry, middle) { &mut enough } else { &mut too_early }) = middle;
            }
            Some(enough)
        };
        self.next_turn = self.usable_foundries(game).filter_map(first_time).min();
        None
    }

    fn next_flight(&self, game: &Game, context: &mut PlayerContext, ship: GearShip) -> Option<Action> {
        let stop = |&planet: &PlanetIndex| {
            let state = game.stored_state(planet);
            let ready = if state.owner == Some(self.player) {
                game.now
            } else {
                // The foundry is a stop only if the voyages that are under way will capture it.
                let captured = game.final_state(planet);
                (captured.owner == Some(self.player)).then_some(captured.updated)?
            };
            let points = game.graph.node(planet).artifact_points as f32 * context.misjudgement();
            (state.artifact_search == ArtifactSearch::NotStarted).then_some(Stop { planet, ready, points })
        };
        let stops = self.foundries.iter().filter_map(stop).collect();
        let tour =
            Tour { game, pause: self.pause, last_prospect: self.last_prospect, patience: self.patience };
        let to = tour.next_planet(context, ship.planet, stops)?;
        (to != ship.planet).then_some(Action::MoveShip { from: ship.planet, to })
    }
}

/// Whether `foundry` has the energy for a prospect at `time`. With margins, it must have had that energy for a while.
fn is_full_enough(game: &Game, foundry: PlanetIndex, time: Seconds) -> bool {
    let needed = game.energy_to_prospect(foundry).0 as f64;
    let margin =
        game.margins.map_or(0.0, |margins| tuning::PROSPECTING_MARGIN.min(margins.loss + margins.loss));
    game.state_at(foundry, time).energy.0 as f64 >= needed * (1.0 + margin)
}
