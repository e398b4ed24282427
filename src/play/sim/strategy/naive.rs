//! The baseline strategy: capture the nearest planet that a single move can take.

use super::{PlayerContext, Strategy};
use crate::{
    game::world::{Energy, Seconds, Silver, Stats, rules::EnergyRules},
    play::sim::{
        Edge, PlanetIndex, PlaySettings,
        by_hand::most_by_hand,
        engine::{Action, Game, physics},
    },
};

pub struct Naive {
    pace: Seconds,
    next_turn: Seconds,
    senders: Vec<Attacker>,
}

/// An owned planet that still has a neighbour to capture.
struct Attacker {
    planet: PlanetIndex,
    /// The edges to the planets that it could still capture, shortest first.
    edges: Vec<Edge>,
}

impl Naive {
    pub fn new(settings: &PlaySettings) -> Self {
        Self { pace: settings.pace, next_turn: Seconds::ZERO, senders: Vec::new() }
    }
}

impl Attacker {
    fn drop_hopeless_edges(&mut self, game: &Game, context: &PlayerContext) {
        self.edges.retain(|edge| {
            let target = game.stored_state(edge.to);
            let from_home = context.distance_from_home(game.node(edge.to).planet.at);
            target.owner != Some(context.player)
                && !context.must_avoid(game, edge.to)
                && context.junk_cost(edge.to, &target) <= context.junk_room(game)
                && from_home <= context.reach.targets as f32
        });
    }

    /// The shortest move that captures a planet now, and the energy to send. The move sends half of the
    /// planet's energy, which is the game's default, or more if half is not enough.
    fn nearest_capture(&self, game: &Game, context: &PlayerContext) -> Option<(Edge, Energy)> {
        let held = game.current_state(self.planet).energy;
        let most = most_by_hand(held);
        let stats = &game.node(self.planet).stats;
        self.edges.iter().find_map(|&edge| {
            let edge =
                if game.margins.is_some() { game.edge_with(self.planet, edge.to, stats)? } else { edge };
            let target = game.current_state(edge.to);
            let needed = physics::needed_to_take(&game.node(edge.to).stats, target.energy);
            let is_open = game.inbound(context.player, edge.to).voyages == 0
                && game.accepts_voyage(context.player, edge.to);
            if !is_open || physics::arriving(game.rules.energy, stats, edge.decay, most) < needed {
                return None;
            }
            let units =
                units_to_deliver(game.rules.energy, stats, edge, needed, most).max(held.whole_units() / 2);
            Some((edge, Energy::from_units(units).min(most)))
        })
    }
}

/// The whole units to send so that `needed` arrives. Sending `most` must be enough.
fn units_to_deliver(rules: EnergyRules, sender: &Stats, edge: Edge, needed: Energy, most: Energy) -> u64 {
    if rules == EnergyRules::Logistic {
        return ((needed.0 + sender.energy_cap / 20 + 1) as f64 / edge.decay / 1000.0).ceil() as u64;
    }
    let mut too_few = 0;
    let mut enough = most.whole_units();
    while too_few + 1 < enough {
        let middle = too_few.midpoint(enough);
        if physics::arriving(rules, sender, edge.decay, Energy::from_units(middle)) >= needed {
            enough = middle;
        } else {
            too_few = middle;
        }
    }
    enough
}

impl Strategy for Naive {
    fn next_turn(&self) -> Option<Seconds> {
        (!self.senders.is_empty()).then_some(self.next_turn)
    }

    fn decide(&mut self, game: &Game, context: &mut PlayerContext) -> Option<Action> {
        self.next_turn = game.now + self.pace.max(Seconds(1));
        self.senders.retain_mut(|sender| {
            sender.drop_hopeless_edges(game, context);
            game.stored_state(sender.planet).owner == Some(context.player) && !sender.edges.is_empty()
        });

        let mut shortest: Option<(f32, Action)> = None;
        for sender in &self.senders {
            let Some((edge, energy)) = sender.nearest_capture(game, context) else { continue };
            let distance = edge.distance as f32 * context.misjudgement();
            if shortest.is_none_or(|(least, _)| distance < least) {
                shortest = Some((
                    distance,
                    Action::Send { from: sender.planet, to: edge.to, energy, silver: Silver::ZERO },
                ));
            }
        }
        shortest.map(|(_, action)| action)
    }

    fn on_energy_received(&mut self, game: &Game, planet: PlanetIndex) {
        if self.senders.iter().all(|sender| sender.planet != planet) {
            self.senders.push(Attacker { planet, edges: game.edges(planet).to_vec() });
        }
    }
}
