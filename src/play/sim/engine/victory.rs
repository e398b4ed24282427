//! Arena's rules for winning: blocked planets, and claiming victory.

use super::{Game, PlayerId, Refusal, require};
use crate::{
    game::world::{Planet, Seconds},
    play::sim::PlanetIndex,
};

/// The claim that ended a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Victory {
    pub player: PlayerId,
    /// The time from the first move by any player to the claim.
    pub duration: Seconds,
}

impl Game<'_> {
    fn home_planet(&self, player: PlayerId) -> Option<&Planet> {
        self.players[player].home.map(|home| &self.graph.node(home).planet)
    }

    /// Whether the contract refuses all of this player's moves to `planet`.
    #[inline]
    pub fn is_blocked(&self, player: PlayerId, planet: PlanetIndex) -> bool {
        let world = self.graph.world;
        let is_listed = |home| world.blocks_move(home, self.graph.node(planet).planet.at);
        self.graph.is_outside(planet)
            || (world.params.block_moves && self.home_planet(player).is_some_and(is_listed))
    }

    pub fn can_claim_victory(&self, player: PlayerId) -> bool {
        self.has_targets_at(player, self.now)
    }

    /// Whether the player holds enough targets with enough energy at `time`, if nothing arrives before then.
    fn has_targets_at(&self, player: PlayerId, time: Seconds) -> bool {
        let world = self.graph.world;
        let home = self.home_planet(player);
        let allowed =
            world.targets().iter().filter(|&&at| !home.is_some_and(|home| world.blocks_capture(home, at)));
        let counts = |&target: &PlanetIndex| {
            let state = self.state_at(target, time);
            let needed =
                u128::from(self.node(target).stats.energy_cap) * u128::from(world.victory_energy_percent());
            self.belongs_to(&state, player) && 100 * u128::from(state.energy.0) >= needed
        };
        allowed.filter_map(|&at| self.graph.find(at)).filter(counts).count() >= world.targets_required()
    }

    /// The first second, from now to `until`, in which the player could claim victory if no one acted again.
    pub fn earliest_victory(&self, player: PlayerId, until: Seconds) -> Option<Seconds> {
        let mut game = self.clone();
        game.run_until_true(until, |game, time| game.has_targets_at(player, time)).then_some(game.now)
    }

    pub(super) fn claim_victory(&mut self, player: PlayerId) -> Result<(), Refusal> {
        require(self.can_claim_victory(player), Refusal::NoVictory)?;
        let first_moves = self.players.iter().filter_map(|player| Some(player.plan.moves().next()?.time));
        self.victory = Some(Victory { player, duration: self.now - first_moves.min().unwrap_or(self.now) });
        Ok(())
    }
}
