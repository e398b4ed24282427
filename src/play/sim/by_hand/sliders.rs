//! The amounts that a person can send with the game's sliders.

use crate::{
    game::world::{Energy, Seconds, Silver},
    play::{
        sim::{
            PlanetIndex,
            engine::{Action, Game, PlanetState, PlayerId, physics},
        },
        tuning::by_hand as tuning,
    },
};

/// The game's client sends at most this percentage of energy, and of silver that is still growing.
pub const MOST_PERCENT: u64 = 98;

/// The positions of the two sliders, in whole percentages of what the sending planet holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sliders {
    pub energy: u8,
    pub silver: u8,
}

impl Sliders {
    /// The lowest positions that send at least `energy` and `silver` from a planet in this state, or else the highest
    /// positions that are safe.
    #[inline]
    pub fn to_send(
        game: &Game,
        from: PlanetIndex,
        state: &PlanetState,
        energy: Energy,
        silver: Silver,
    ) -> Self {
        let percent = |part: u64, whole: u64, most: u64| (100 * part).div_ceil(whole.max(1)).min(most) as u8;
        let most_silver = if game.node(from).stats.silver_growth > 0 { MOST_PERCENT } else { 100 };
        Self {
            energy: percent(
                energy.whole_units(),
                state.energy.whole_units(),
                most_safe_percent(game, from, state),
            ),
            silver: percent(silver.whole_units(), state.silver.amount.whole_units(), most_silver),
        }
    }

    /// The move that these positions make from a planet that holds `energy` and `silver`.
    pub fn action(self, from: PlanetIndex, to: PlanetIndex, energy: Energy, silver: Silver) -> Action {
        Action::Send {
            from,
            to,
            energy: Energy::from_units(energy.0 * u64::from(self.energy) / 100_000),
            silver: Silver::from_units(silver.0 * u64::from(self.silver) / 100_000),
        }
    }

    /// Like [`Self::action`], but counts only the whole units in `state`, which are all that a person can wait for.
    #[inline]
    pub fn least_action(self, from: PlanetIndex, to: PlanetIndex, state: &PlanetState) -> Action {
        let energy = Energy::from_units(state.energy.whole_units());
        self.action(from, to, energy, Silver::from_units(state.silver.amount.whole_units()))
    }
}

/// The highest position of the energy slider at which a late move does not revert, and does not give the sending
/// planet away to an attack that is under way.
#[inline]
pub fn most_safe_percent(game: &Game, from: PlanetIndex, state: &PlanetState) -> u64 {
    let node = game.node(from);
    let delay = game.margins.map_or(Seconds::ZERO, |margins| margins.delay);
    let mut spare = state.energy.0;
    if spare > node.stats.energy_cap {
        // A planet above its cap loses energy while the move waits to be mined.
        let later = physics::grown(game.rules.energy, &node.stats, node.planet.kind, state.energy, delay);
        spare = (later.0 as f64 * tuning::DECAYING_SHARE) as u64;
    }
    if let Some(owner) = state.owner.filter(|_| state.pending > 0) {
        spare = spare.saturating_sub(kept_for_defence(game, from, owner, delay).0);
    }
    (100 * spare / state.energy.0.max(1)).min(MOST_PERCENT)
}

/// The energy that `planet` must keep because of the attacks on their way to it.
fn kept_for_defence(game: &Game, planet: PlanetIndex, owner: PlayerId, delay: Seconds) -> Energy {
    let attacks = game.attacks_on(planet, owner);
    match attacks.first() {
        None => Energy::ZERO,
        Some(first) if first.arrives <= game.now + delay => Energy(u64::MAX),
        // The planet is lost in any case, so its energy is better used elsewhere.
        Some(_) if !game.belongs_to(&game.final_state(planet), owner) => Energy::ZERO,
        Some(_) => {
            let arriving: Energy = attacks.iter().map(|attack| attack.arriving).sum();
            Energy(
                (physics::damage(&game.node(planet).stats, arriving).0 as f64 * tuning::DEFENCE_FACTOR)
                    as u64,
            )
        }
    }
}

/// In a game with margins, changes a move to the amounts that the sliders give. They are at least as large, where that
/// is safe.
pub fn set_by_sliders(game: &Game, action: Action) -> Action {
    let (Action::Send { from, to, energy, silver }, Some(_)) = (action, game.margins) else { return action };
    let state = game.current_state(from);
    Sliders::to_send(game, from, &state, energy, silver).least_action(from, to, &state)
}

/// The most that a person can send from a planet that holds `energy`, in whole units.
pub fn most_by_hand(energy: Energy) -> Energy {
    Energy::from_units(Energy(energy.0 * MOST_PERCENT / 100).whole_units())
}

/// Whether a move sends whole units, and no more than the sliders allow.
pub fn is_possible_by_hand(game: &Game, action: Action) -> bool {
    let Action::Send { from, energy, silver, .. } = action else { return true };
    let state = game.current_state(from);
    let stats = &game.node(from).stats;
    let held = state.silver.amount.0;
    let is_growing = stats.silver_growth > 0 && held < stats.silver_cap;
    let most_silver = if is_growing { held * MOST_PERCENT / 100 } else { held };
    let is_whole = energy.0.is_multiple_of(1000) && silver.0.is_multiple_of(1000);
    is_whole && energy <= most_by_hand(state.energy) && silver.0 <= most_silver
}

/// Takes each step at its time. Returns `None` if a step is refused, or if a person could not take it.
pub fn follow_by_hand<'s>(
    game: &mut Game,
    player: PlayerId,
    steps: impl IntoIterator<Item = &'s (Seconds, Action)>,
) -> Option<()> {
    steps.into_iter().try_for_each(|&(time, action)| {
        game.run_until(time);
        (is_possible_by_hand(game, action) && game.act(player, set_by_sliders(game, action)).is_ok())
            .then_some(())
    })
}
