//! What a player can do with a turn, and why the contract may refuse it.

use super::{Branch, Game, PlanetState, PlayerId, Voyage, physics, require};
use crate::{
    game::world::{Energy, Level, PlanetType, Silver, Stats, World, rules::JunkRule},
    play::sim::{JunkTaken, Move, Needs, PlanetIndex, Step, Upgrade, Withdrawal},
};
use std::mem;

/// One thing that a player can do with a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Send {
        from: PlanetIndex,
        to: PlanetIndex,
        energy: Energy,
        silver: Silver,
    },
    /// Gives up the planet `from` and its junk, and sends everything that it holds. The move has extra range
    /// and speed.
    Abandon {
        from: PlanetIndex,
        to: PlanetIndex,
    },
    Upgrade {
        planet: PlanetIndex,
        branch: Branch,
    },
    Withdraw {
        planet: PlanetIndex,
        silver: Silver,
    },
    /// Takes on the junk of a planet that the player owns, under rules that make this a transaction of its
    /// own.
    TakeJunk {
        planet: PlanetIndex,
    },
    /// Sends the player's gear ship from the planet that it is on. The player need not own either planet.
    MoveShip {
        from: PlanetIndex,
        to: PlanetIndex,
    },
    Prospect {
        planet: PlanetIndex,
    },
    Find {
        planet: PlanetIndex,
    },
    /// Ends a race.
    ClaimVictory,
}

impl Action {
    /// The planet that acts.
    pub fn source(self) -> Option<PlanetIndex> {
        match self {
            Self::Send { from, .. } | Self::Abandon { from, .. } | Self::MoveShip { from, .. } => Some(from),
            Self::Upgrade { planet, .. }
            | Self::Withdraw { planet, .. }
            | Self::TakeJunk { planet }
            | Self::Prospect { planet }
            | Self::Find { planet } => Some(planet),
            Self::ClaimVictory => None,
        }
    }

    /// The planet that a move sends energy to.
    pub fn target(self) -> Option<PlanetIndex> {
        if let Self::Send { to, .. } | Self::Abandon { to, .. } = self { Some(to) } else { None }
    }
}

/// Why the contract would revert an action.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    NotOwned,
    NotEnoughEnergy,
    NotEnoughSilver,
    NothingArrives,
    TooMuchJunk,
    JunkNotTaken,
    NoJunkToTake,
    TooManyArrivals,
    Blocked,
    /// The rules do not allow abandoning, or the planet is a home, or voyages are on their way to the planet.
    CannotAbandon,
    NotUpgradable,
    FullyUpgraded,
    BranchIsFull,
    NotARip,
    WithdrawalTooSmall,
    NotAFoundry,
    /// The player's gear ship is not on the planet.
    NoGearShip,
    AlreadyProspected,
    /// The foundry is not prospected, or its artifact is gone, or the find is too soon or too late.
    NothingToFind,
    NoVictory,
    GameOver,
}

/// `stats` with the boost that applies to an abandoning move.
pub fn abandoning_stats(world: &World, stats: Stats) -> Stats {
    Stats {
        range: stats.range.saturating_mul(world.params.abandon_range_change_percent) / 100,
        speed: stats.speed.saturating_mul(world.params.abandon_speed_change_percent) / 100,
        ..stats
    }
}

/// What a move takes from its source.
#[derive(Clone, Copy)]
enum Load {
    Part { energy: Energy, silver: Silver },
    Everything,
}

impl Game<'_> {
    /// Carries out an action now, and returns the voyage that it starts, if any. A refused action changes
    /// nothing.
    pub fn act(&mut self, player: PlayerId, action: Action) -> Result<Option<Voyage>, Refusal> {
        require(self.victory.is_none(), Refusal::GameOver)?;
        match action {
            Action::Send { from, to, energy, silver } => {
                return self.send(player, from, to, Load::Part { energy, silver }).map(Some);
            }
            Action::Abandon { from, to } => return self.send(player, from, to, Load::Everything).map(Some),
            Action::Upgrade { planet, branch } => self.upgrade(player, planet, branch)?,
            Action::Withdraw { planet, silver } => self.withdraw(player, planet, silver)?,
            Action::TakeJunk { planet } => self.take_junk(player, planet)?,
            Action::MoveShip { from, to } => return self.move_ship(player, from, to).map(Some),
            Action::Prospect { planet } => self.prospect(player, planet)?,
            Action::Find { planet } => self.find_artifact(player, planet)?,
            Action::ClaimVictory => self.claim_victory(player)?,
        }
        Ok(None)
    }

    /// A planet's stats with the boost that applies to the move that abandons it.
    pub fn abandoning_stats(&self, planet: PlanetIndex) -> Stats {
        self.abandoning(self.node(planet).stats)
    }

    /// See [`abandoning_stats`].
    pub fn abandoning(&self, stats: Stats) -> Stats {
        abandoning_stats(self.graph.world, stats)
    }

    /// Whether the owner of `planet` could abandon it now.
    pub fn can_abandon(&self, planet: PlanetIndex) -> bool {
        let state = self.stored_state(planet);
        self.rules.can_abandon && !state.is_kept && state.pending == 0
    }

    /// The cost of the next upgrade of `planet`, or `None` if it can have no more upgrades.
    pub fn upgrade_cost(&self, planet: PlanetIndex) -> Option<Silver> {
        let node = self.node(planet);
        self.stored_state(planet).upgrades.next_cost(&node.planet, &node.stats).ok()
    }

    /// The least silver that can be withdrawn from `rip` at once.
    pub fn least_withdrawal(&self, rip: PlanetIndex) -> Silver {
        Silver(if self.rules.has_least_withdrawal { self.node(rip).stats.silver_cap.div_ceil(5) } else { 0 })
    }

    fn own_state(&self, player: PlayerId, planet: PlanetIndex) -> Result<PlanetState, Refusal> {
        Some(self.current_state(planet)).filter(|state| state.owner == Some(player)).ok_or(Refusal::NotOwned)
    }

    /// Like [`Self::own_state`], and fails if the owner must first take on the planet's junk.
    pub(super) fn active_state(&self, player: PlayerId, planet: PlanetIndex) -> Result<PlanetState, Refusal> {
        let state = self.own_state(player, planet)?;
        require(!state.awaits_junk, Refusal::JunkNotTaken).map(|()| state)
    }

    fn send(
        &mut self,
        player: PlayerId,
        from: PlanetIndex,
        to: PlanetIndex,
        load: Load,
    ) -> Result<Voyage, Refusal> {
        let mut source = self.active_state(player, from)?;
        require(!self.is_blocked(player, to), Refusal::Blocked)?;
        let (sent, silver, stats) = match load {
            Load::Part { energy, silver } => {
                require(energy < source.energy, Refusal::NotEnoughEnergy)?;
                source.energy = self.kept_after_sending(from, source.energy, energy);
                (energy, silver, self.node(from).stats)
            }
            Load::Everything => {
                require(self.can_abandon(from), Refusal::CannotAbandon)?;
                (self.after_delay(from, source.energy), source.silver.amount, self.abandoning_stats(from))
            }
        };
        let unmined = self.unmined_silver(from, source.silver.amount);
        let carried = source.silver.take(silver).ok_or(Refusal::NotEnoughSilver)?;
        if silver > Silver::ZERO && unmined > Silver::ZERO {
            source.silver.take(unmined.min(source.silver.amount));
        }
        let edge = self.edge_with(from, to, &stats).ok_or(Refusal::NothingArrives)?;
        let arriving = physics::arriving(self.rules.energy, &stats, edge.decay, sent);
        require(arriving > Energy::ZERO, Refusal::NothingArrives)?;

        let abandons = matches!(load, Load::Everything);
        let first_stats = &self.graph.node(from).stats;
        let mut junk = self.players[player].junk;
        if abandons {
            junk = junk.saturating_sub(first_stats.junk);
            source.owner = None;
            source.energy = Energy(2 * first_stats.pirates);
            source.junk = first_stats.junk;
        }
        let mut target = self.current_state(to);
        if self.rules.junk == JunkRule::FirstMove && target.junk > 0 {
            junk += mem::take(&mut target.junk);
            require(junk <= self.junk_limit(player), Refusal::TooMuchJunk)?;
        }
        require(self.accepts_voyage(player, to), Refusal::TooManyArrivals)?;

        target.pending += 1;
        self.states.insert(from, source);
        self.states.insert(to, target);
        if abandons {
            self.end_abandoning_boost(from, stats);
        }

        let arrives = self.now + edge.time;
        let sender = &mut self.players[player];
        let step_index = sender.plan.steps.len();
        sender.junk = junk;
        let planet = &self.graph.node(to).planet;
        sender.plan.steps.push(Step::Move(Move {
            time: self.now,
            from,
            to,
            sent,
            silver,
            abandons,
            arriving,
            arrives,
            captures: false,
            level: Level(planet.level),
            kind: planet.kind,
            needs: Needs::default(),
            percent: 0,
            silver_percent: 0,
        }));

        let voyage = Voyage { arrives, player, to, arriving, silver: carried, step_index: Some(step_index) };
        self.launch(voyage);
        Ok(voyage)
    }

    /// Removes the abandoning boost as the contract does, by dividing. The rounding may cost the planet a
    /// point of range or speed.
    fn end_abandoning_boost(&mut self, planet: PlanetIndex, boosted: Stats) {
        let params = &self.graph.world.params;
        // A move has just been made with these stats, so neither percentage is zero.
        let range = boosted.range * 100 / params.abandon_range_change_percent;
        let speed = boosted.speed * 100 / params.abandon_speed_change_percent;
        self.set_stats(planet, Stats { range, speed, ..boosted });
    }

    fn upgrade(&mut self, player: PlayerId, planet: PlanetIndex, branch: Branch) -> Result<(), Refusal> {
        let mut state = self.active_state(player, planet)?;
        let node = self.node(planet);
        let cost = state.upgrades.next_cost(&node.planet, &node.stats)?;
        require(state.upgrades.has_room_in(branch), Refusal::BranchIsFull)?;
        state.silver.take(cost).ok_or(Refusal::NotEnoughSilver)?;
        state.upgrades.0[branch as usize] += 1;

        let stats = branch.applied_to(node.stats);
        self.states.insert(planet, state);
        self.set_stats(planet, stats);
        self.players[player].plan.steps.push(Step::Upgrade(Upgrade {
            time: self.now,
            at: planet,
            branch,
            needs: Needs::default(),
        }));
        Ok(())
    }

    fn withdraw(&mut self, player: PlayerId, planet: PlanetIndex, silver: Silver) -> Result<(), Refusal> {
        let mut state = self.active_state(player, planet)?;
        require(self.node(planet).planet.kind == PlanetType::SpacetimeRip, Refusal::NotARip)?;
        let withdrawn = state.silver.take(silver).ok_or(Refusal::NotEnoughSilver)?;
        require(silver >= self.least_withdrawal(planet), Refusal::WithdrawalTooSmall)?;

        self.states.insert(planet, state);
        let points = silver.whole_units().saturating_mul(self.graph.world.params.silver_score_value) / 100;
        self.players[player].withdrawn += withdrawn.worth();
        self.players[player].silver_points += points as f64 + (withdrawn.worth() - silver.units());
        let withdrawal = Withdrawal { time: self.now, at: planet, silver, points, needs: Needs::default() };
        self.players[player].plan.steps.push(Step::Withdrawal(withdrawal));
        Ok(())
    }

    fn take_junk(&mut self, player: PlayerId, planet: PlanetIndex) -> Result<(), Refusal> {
        let state = self.own_state(player, planet)?;
        require(state.awaits_junk, Refusal::NoJunkToTake)?;
        require(state.junk <= self.junk_room(player), Refusal::TooMuchJunk)?;

        self.states.insert(planet, PlanetState { awaits_junk: false, ..state });
        self.players[player].junk += state.junk;
        let taken = JunkTaken { time: self.now, at: planet, junk: state.junk, needs: Needs::default() };
        self.players[player].plan.steps.push(Step::JunkTaken(taken));
        Ok(())
    }
}
