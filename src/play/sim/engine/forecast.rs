//! Looking ahead: what the voyages that are under way will do, and when something will first be true.

use super::{Game, PlanetState, PlayerId, Voyage};
use crate::{
    game::world::{Energy, Seconds},
    play::sim::PlanetIndex,
};

impl Game<'_> {
    /// The voyages that are on their way to `planet`, in the order in which they land.
    pub fn voyages_to(&self, planet: PlanetIndex) -> Vec<Voyage> {
        if self.stored_state(planet).pending == 0 {
            return Vec::new();
        }
        let mut arrivals: Vec<_> = self.arrivals.iter().map(|arrival| arrival.0).collect();
        arrivals.retain(|&(_, number)| self.voyages[number].to == planet);
        arrivals.sort_unstable();
        arrivals.into_iter().map(|(_, number)| self.voyages[number]).collect()
    }

    /// The planets to which `player` has voyages under way, in the order of departure.
    pub fn destinations_of(&self, player: PlayerId) -> impl Iterator<Item = PlanetIndex> {
        let is_under_way = move |voyage: &&Voyage| voyage.player == player && voyage.arrives > self.now;
        self.voyages.iter().filter(is_under_way).map(|voyage| voyage.to)
    }

    /// A planet's state at `time`, if nobody sends another move.
    pub fn forecast(&self, planet: PlanetIndex, time: Seconds) -> PlanetState {
        let voyages = self.voyages_to(planet).into_iter().take_while(|voyage| voyage.arrives <= time);
        self.grown(planet, self.after_voyages(planet, voyages), time)
    }

    /// A planet's state just after every voyage that is on its way there has landed.
    pub fn final_state(&self, planet: PlanetIndex) -> PlanetState {
        self.after_voyages(planet, self.voyages_to(planet))
    }

    /// The voyages of `player`'s opponents that are on their way to `planet`.
    pub fn attacks_on(&self, planet: PlanetIndex, player: PlayerId) -> Vec<Voyage> {
        if self.players.len() == 1 {
            return Vec::new();
        }
        let mut voyages = self.voyages_to(planet);
        voyages.retain(|voyage| voyage.arriving > Energy::ZERO && !self.are_allies(voyage.player, player));
        voyages
    }

    /// Whether `player` or a teammate owns `planet`, and would keep it against every attack that is under way even if
    /// no more help arrived.
    pub fn is_safe(&self, planet: PlanetIndex, player: PlayerId) -> bool {
        let state = self.stored_state(planet);
        let is_alone = state.pending == 0 || self.players.len() == 1;
        self.belongs_to(&if is_alone { state } else { self.after_attacks(planet, player) }, player)
    }

    /// A planet's state after the attacks of `player`'s opponents, if no other voyage were to land.
    pub fn after_attacks(&self, planet: PlanetIndex, player: PlayerId) -> PlanetState {
        self.after_voyages(planet, self.attacks_on(planet, player))
    }

    /// Whether `player` or a teammate owns the planet that has this state.
    #[inline]
    pub fn belongs_to(&self, state: &PlanetState, player: PlayerId) -> bool {
        state.owner.is_some_and(|owner| self.are_allies(owner, player))
    }

    fn after_voyages(&self, planet: PlanetIndex, voyages: impl IntoIterator<Item = Voyage>) -> PlanetState {
        voyages.into_iter().fold(self.current_state(planet), |state, voyage| {
            self.after_landing(self.grown(planet, state, voyage.arrives), voyage).0
        })
    }

    /// Runs the game until the first second in which `is_true` holds, or else until `limit`. Returns whether it held.
    ///
    /// `is_true` is asked about times before the next arrival. Until that arrival, once it holds it must keep holding.
    pub fn run_until_true(&mut self, limit: Seconds, is_true: impl Fn(&Self, Seconds) -> bool) -> bool {
        self.run_until(self.now);
        while !is_true(self, self.now) {
            if self.now >= limit {
                return false;
            }
            let next_arrival = self.next_arrival().filter(|&time| time <= limit);
            let mut enough = next_arrival.map_or(limit, |time| time - Seconds(1));
            if enough == self.now || !is_true(self, enough) {
                self.run_until(next_arrival.unwrap_or(limit));
                continue;
            }
            let mut too_early = self.now;
            while too_early + Seconds(1) < enough {
                let middle = Seconds(too_early.0.midpoint(enough.0));
                *(if is_true(self, middle) { &mut enough } else { &mut too_early }) = middle;
            }
            self.run_until(enough);
        }
        true
    }
}
