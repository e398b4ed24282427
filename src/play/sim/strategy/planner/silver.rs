//! What the planner does with silver: which moves carry it, which upgrades it buys, and when it is withdrawn.

use super::{
    Planner,
    curves::EnergyModel,
    rated_moves::{Sender, Target, whole},
    valuation::Valuation,
};
use crate::{
    game::world::{PlanetType, Silver},
    play::{
        sim::{
            Goal, Node,
            engine::{Action, Branch, Game, PlanetState, Upgrades},
        },
        tuning::opening as tuning,
    },
};

/// The branch of each rank that a planet buys. Playing for the centre, a planet buys speed sooner.
fn upgrade_order(goal: Goal) -> [Branch; 5] {
    use Branch::{Range, Speed};
    if goal == Goal::Center {
        [Speed, Range, Speed, Range, Range]
    } else {
        [Range, Range, Speed, Range, Range]
    }
}

fn units(silver: Silver) -> f32 {
    silver.0 as i64 as f32 * 0.001
}

impl<M: EnergyModel> Planner<M> {
    /// The silver that a planet's worthwhile upgrades would cost, and the value that they would add. It
    /// counts only as many ranks as `budget` begins to pay for.
    #[inline]
    fn upgrade_demand(
        &self,
        node: &Node,
        upgrades: Upgrades,
        valuation: &Valuation<M>,
        energy: f32,
        budget: f32,
    ) -> (f32, f32) {
        let params = &self.outlook.params;
        let ranks = upgrades.total()..Upgrades::limit(&node.planet);
        if ranks.is_empty() {
            return (0.0, 0.0);
        }
        let price = self.prizes.silver_price() + params.rules.silver_price * self.outlook.interest();
        let rank_gain = params.rules.upgrade_weight[node.class().index()]
            * valuation.rank_gain(energy, params.rules.upgrade_export_bonus);
        let mut spent = 0.0;
        let mut gain = 0.0;
        for rank in ranks {
            let cost = units(Silver(node.stats.silver_cap)) * f32::from(rank + 1) / 5.0;
            let profit = rank_gain - price * cost - self.turn_price(1.0);
            if profit <= 0.0 || spent >= budget {
                break;
            }
            // Silver that pays for part of a rank earns that part of the rank's profit.
            gain += profit * ((budget - spent) / cost).min(1.0);
            spent += cost;
        }
        (spent, gain)
    }

    /// The silver that a person can send from a planet, minus the silver that the planet is saving for its
    /// own upgrades.
    #[inline]
    pub(super) fn spare_silver(&self, node: &Node, state: &PlanetState, valuation: &Valuation<M>) -> f32 {
        let held = state.silver.amount;
        if units(held) <= tuning::MIN_SPARE_SILVER_SHARE * units(Silver(node.stats.silver_cap)) {
            return 0.0;
        }
        if node.planet.kind == PlanetType::AsteroidField {
            return (held.0 * 98 / 100_000) as f32;
        }
        let (wanted, _) =
            self.upgrade_demand(node, state.upgrades, valuation, state.energy.units() as f32, f32::MAX);
        whole((held.whole_units() as f32 - wanted).max(0.0))
    }

    /// The silver to add to a move, and the value that this silver gains. After the move, the player will own
    /// the target, and the target will hold `energy`.
    pub(super) fn silver_to_carry(
        &self,
        sender: &Sender<M>,
        abandons: bool,
        target: &Target,
        valuation: &Valuation<M>,
        energy: f32,
    ) -> (f32, f32) {
        let available = if abandons { units(sender.state.silver.amount) } else { sender.spare_silver };
        let held = units(target.state.silver.amount + target.inbound.silver);
        // An asteroid field needs its room for the silver that it makes itself.
        let is_field = target.node.planet.kind == PlanetType::AsteroidField;
        let room = if is_field { 0.0 } else { (units(Silver(target.node.stats.silver_cap)) - held).max(0.0) };
        let fitting = available.min(room);

        let demand =
            |budget| self.upgrade_demand(target.node, target.state.upgrades, valuation, energy, budget);
        let (wanted, gain) = demand(held + fitting);
        let for_upgrades = (wanted - held).clamp(0.0, fitting).ceil().min(available);
        let mut gain = if for_upgrades > 0.0 && held > 0.0 {
            gain - demand(held).1
        } else if for_upgrades > 0.0 {
            gain
        } else {
            0.0
        };
        if !self.prizes.goal.wants_silver() {
            return (for_upgrades, gain);
        }

        let price = self.prizes.silver_price();
        let relieved = fitting.min(self.overflow(sender));
        let is_rip = target.node.planet.kind == PlanetType::SpacetimeRip;
        let fullness = units(sender.state.silver.amount) / units(Silver(sender.node.stats.silver_cap));
        gain += price * self.outlook.params.goal.draining_weight * relieved * fullness * fullness;
        let progress = self.progress_to_withdrawal(sender, target.node, fullness);
        gain += price * progress * fitting;
        if abandons {
            gain -= price * (available - fitting);
        }
        (
            if is_rip || progress > 0.0 || relieved > 0.0 {
                whole(fitting).max(for_upgrades)
            } else {
                for_upgrades
            },
            gain,
        )
    }

    /// The share of its price that silver gains by going from `sender` to `target`, because it is then nearer to being
    /// withdrawn. `fullness` is the share of its silver cap that the sender holds.
    fn progress_to_withdrawal(&self, sender: &Sender<M>, target: &Node, fullness: f32) -> f32 {
        let params = &self.outlook.params.goal;
        let is_rip = target.planet.kind == PlanetType::SpacetimeRip;
        if self.prizes.goal == Goal::Silver {
            return if is_rip { params.withdrawing_weight } else { 0.0 };
        }
        // Early in the game, it saves turns to wait for a full load.
        let urgency = fullness.max(1.0 - self.outlook.earliness);
        let rips = &self.prizes.rips;
        let relaying =
            || params.relaying_weight * (rips.nearness(target) - rips.nearness(sender.node)).max(0.0);
        urgency * if is_rip { params.withdrawing_weight } else { relaying() }
    }

    /// The silver that a field would fail to make before the end, because it is full, if no silver were taken
    /// from it.
    fn overflow(&self, sender: &Sender<M>) -> f32 {
        let stats = &sender.node.stats;
        let room = units(Silver(stats.silver_cap)) - units(sender.state.silver.amount);
        (units(Silver(stats.silver_growth)) * self.outlook.seconds_left - room).max(0.0)
    }

    /// The seconds until a field that holds `silver` is nearly full, or `None` if it already is.
    pub(super) fn seconds_to_fill(node: &Node, silver: Silver) -> Option<f32> {
        let lack = tuning::FULL_FIELD_SHARE * node.stats.silver_cap as f32 - silver.0 as f32;
        (node.stats.silver_growth > 0 && lack > 0.0).then(|| lack / node.stats.silver_growth as f32)
    }

    /// An upgrade or a withdrawal that is worth this turn, if there is one.
    pub(super) fn spend_silver(&self, game: &Game, sender: &Sender<M>) -> Option<Action> {
        let planet = sender.planet;
        let held = sender.state.silver.amount;
        if held == Silver::ZERO {
            return None;
        }
        if sender.node.planet.kind == PlanetType::SpacetimeRip {
            let silver = Silver::from_units(held.whole_units());
            let is_enough = silver >= game.least_withdrawal(planet).max(Silver::from_units(1));
            return (self.prizes.goal.wants_silver() && is_enough)
                .then_some(Action::Withdraw { planet, silver });
        }
        let upgrades = sender.state.upgrades;
        let is_affordable = game.upgrade_cost(planet).is_some_and(|cost| cost <= held);
        if !is_affordable
            || self.upgrade_demand(sender.node, upgrades, &sender.valuation, sender.energy, f32::MAX).0 == 0.0
        {
            return None;
        }
        let branch = upgrade_order(self.prizes.goal)[usize::from(upgrades.total())];
        Some(Action::Upgrade { planet, branch })
    }
}
