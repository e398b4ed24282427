//! The baseline: take the nearest planet that one sender can capture.

use super::{
    Index, Play,
    galaxy::Lane,
    game::Game,
    physics,
    play::{Mind, Order, Seat, most_by_hand},
};

pub(super) struct Naive {
    pace: u64,
    wakes: u64,
    /// Each owned planet that still has something to take, and its lanes to those targets.
    senders: Vec<(Index, Vec<Lane>)>,
}

impl Naive {
    pub fn new(play: &Play) -> Self {
        Self { pace: play.pace, wakes: 0, senders: Vec::new() }
    }
}

impl Mind for Naive {
    fn wakes(&self) -> Option<u64> {
        (!self.senders.is_empty()).then_some(self.wakes)
    }

    /// Sends half of what the planet holds, as the game offers, or more if that would not do.
    fn decide(&mut self, game: &Game, seat: &mut Seat) -> Option<Order> {
        let (galaxy, player) = (game.galaxy, seat.player);
        self.wakes = game.now + self.pace.max(1);
        let mut best: Option<(f32, Order)> = None;
        self.senders.retain_mut(|(from, lanes)| {
            let (source, stats) = (game.refreshed(*from), &galaxy.node(*from).stats);
            lanes.retain(|lane| {
                let target = game.state(lane.to);
                target.owner != Some(player)
                    && target.junk <= game.junk_room(player)
                    && seat.distance(galaxy.node(lane.to).planet.at) <= galaxy.reach.targets as f32
            });
            let most = if source.owner == Some(player) { most_by_hand(source.energy) } else { 0 };
            let nearest = lanes.iter().find_map(|&lane| {
                let target = game.refreshed(lane.to);
                let needed = physics::needed_to_take(&galaxy.node(lane.to).stats, target.energy);
                let open = target.inbound[player] == 0 && game.admits(player, &target).is_ok();
                (open && physics::arriving(stats, lane.decay, most) >= needed).then(|| {
                    let enough =
                        ((needed + stats.energy_cap / 20 + 1) as f64 / lane.decay / 1000.0).ceil() as u64;
                    Order { from: *from, lane, sent: (1000 * enough.max(source.energy / 2000)).min(most) }
                })
            });
            if let Some(order) = nearest {
                let distance = order.lane.distance as f32 * seat.misjudgement();
                if best.as_ref().is_none_or(|(least, _)| distance < *least) {
                    best = Some((distance, order));
                }
            }
            source.owner == Some(player) && !lanes.is_empty()
        });
        best.map(|(_, order)| order)
    }

    fn received(&mut self, game: &Game, planet: Index) {
        if self.senders.iter().all(|&(sender, _)| sender != planet) {
            self.senders.push((planet, game.galaxy.lanes(planet).to_vec()));
        }
    }
}
