//! The default strategy. It puts a worth on every planet at every level of energy, and makes the
//! moves that add more worth to their target than they take from their source.
//!
//! Captures, pooled attacks and feeding energy forward all follow from that one comparison.

use super::{
    Index, Node, Play, Temper,
    galaxy::Lane,
    game::{Game, State},
    play::{Mind, Order, Seat, most_by_hand},
};
use rustc_hash::FxHashMap;
use std::{cmp::Reverse, collections::BinaryHeap};

pub(super) struct Planner {
    temper: Temper,
    horizon: u64,
    posts: FxHashMap<Index, Post>,
    /// When each planet next looks for a move. An entry that its post no longer names is stale.
    agenda: BinaryHeap<Reverse<(u64, Index)>>,
}

/// What the planner remembers about a planet of its own.
#[derive(Clone, Copy, Default)]
struct Post {
    wakes: u64,
    /// How many times running it has been ready, with nothing to do.
    idle: u8,
    /// Whether it had nothing left to take, when it last looked.
    interior: bool,
}

/// A planet's growth curve, in display units.
#[derive(Clone, Copy)]
struct Curve {
    cap: f32,
    growth: f32,
    /// The curve's exponent, per second.
    rate: f32,
    export: f32,
}

impl Curve {
    /// The energy after a time over which the shortfall shrinks by `decay`.
    fn after(self, energy: f32, decay: f32) -> f32 {
        self.cap * energy / (energy + (self.cap - energy) * decay).max(1e-9)
    }

    fn decay(self, seconds: f32) -> f32 {
        (-self.rate * seconds).max(-30.0).exp()
    }

    /// The seconds from one share of the cap to a greater one.
    fn seconds_between(self, from: f32, to: f32) -> f32 {
        (to * (1.0 - from) / (from.max(1e-6) * (1.0 - to))).ln() / self.rate
    }
}

/// One planet's worth at one time, as a function of its energy.
struct Outlook<'a> {
    planner: &'a Planner,
    curve: Curve,
    seconds_left: f32,
    decay: f32,
}

impl Outlook<'_> {
    /// What it will hold at the horizon, and what it can send away once it has passed half its cap.
    fn worth(&self, energy: f32) -> f32 {
        let (Curve { cap, growth, rate, export }, temper) = (self.curve, &self.planner.temper);
        if energy <= 0.0 {
            return 0.0;
        }
        let share = energy / cap;
        let head_start =
            if share < 0.5 { (share / (1.0 - share)).ln() } else { 4.0 * temper.surplus * (share - 0.5) };
        // The last of the time goes to filling up for the horizon.
        let exporting = (self.seconds_left + (head_start - 2.0) / rate).max(0.0);
        let earliness = exporting / self.planner.horizon as f32;
        self.curve.after(energy, self.decay)
            + export * growth * exporting * (1.0 + temper.compounding * earliness * earliness)
    }
}

/// A planet that is looking for a move.
struct Sender<'a> {
    outlook: Outlook<'a>,
    energy: f32,
    worth: f32,
    /// The most that it can send by hand.
    most: f32,
    junk_price: f32,
}

struct Offer {
    sent: f32,
    gain: f32,
    cost: f32,
}

fn display(thousandths: u64) -> f32 {
    thousandths as i64 as f32 * 0.001
}

impl Planner {
    pub fn new(play: &Play) -> Self {
        Self {
            temper: play.temper,
            horizon: play.horizon,
            posts: FxHashMap::default(),
            agenda: BinaryHeap::new(),
        }
    }

    fn curve(&self, node: &Node, interior: bool) -> Curve {
        let (cap, growth) =
            (display(node.stats.energy_cap).max(1e-3), display(node.stats.energy_growth).max(1e-6));
        let export = self.temper.export[node.class()] * if interior { self.temper.interior } else { 1.0 };
        Curve { cap, growth, rate: 4.0 * growth / cap, export }
    }

    fn outlook(&self, curve: Curve, seconds_left: f32) -> Outlook<'_> {
        Outlook { planner: self, curve, seconds_left, decay: curve.decay(seconds_left) }
    }

    /// Junk is dear while there is time to meet better planets, and as room runs out.
    fn junk_price(&self, game: &Game, seat: &Seat) -> f32 {
        let limit = game.galaxy.world.params.space_junk_limit.max(1) as f32;
        let (used, ahead) =
            (1.0 - game.junk_room(seat.player) as f32 / limit, 1.0 - game.now as f32 / self.horizon as f32);
        self.temper.junk * ahead * (1.0 + self.temper.junk_scarcity * used) * (2000.0 / limit).min(1.0)
    }

    fn offer(&self, game: &Game, seat: &Seat, sender: &Sender, lane: &Lane, target: &State) -> Option<Offer> {
        let (temper, node, source_cap) = (&self.temper, game.galaxy.node(lane.to), sender.outlook.curve.cap);
        let (decay, toll) = (lane.decay as f32, source_cap / 20.0);
        let seconds_left = sender.outlook.seconds_left - lane.seconds as f32;
        if seconds_left <= 0.0 || sender.most * decay <= toll {
            return None;
        }
        let ours = target.owner == Some(seat.player);
        let curve = self.curve(node, ours && self.posts.get(&lane.to).is_some_and(|post| post.interior));
        let mut energy = display(target.energy);
        if target.owner.is_some() {
            energy = curve.after(energy, curve.decay((game.now + lane.seconds - target.updated) as f32));
        }
        // What the player will have there once its earlier moves have landed: below zero, what it lacks.
        let balance = display(target.inbound[seat.player])
            + if ours { energy } else { -energy * node.stats.defense as f32 / 100.0 };
        let to_reach = |share: f32| ((share * curve.cap - balance + toll) / decay).ceil();

        let spare = |share: f32| (sender.energy - share * source_cap).floor().min(sender.most);
        let mut sent = to_reach(temper.fill).min(spare(temper.keep));
        if balance <= 0.0 && (sent..=spare(temper.keep_least)).contains(&to_reach(temper.seed)) {
            sent = to_reach(temper.seed);
        }
        let arriving = sent * decay - toll;
        if arriving < 0.01 {
            return None;
        }

        let gain = if balance + arriving > 0.0 {
            let outlook = self.outlook(curve, seconds_left);
            // A rival loses what the planet was worth to it.
            let denied =
                if target.owner.is_some() && !ours && balance <= 0.0 { outlook.worth(energy) } else { 0.0 };
            outlook.worth(balance + arriving) - outlook.worth(balance) + denied
        } else if target.owner.is_none() {
            // Pirates never grow back, so this buys its share of a later capture.
            let attacks = (temper.seed * curve.cap - balance) / arriving;
            let later = self.outlook(curve, (seconds_left - attacks * temper.pooling_seconds).max(0.0));
            temper.pooling * later.worth(temper.seed * curve.cap) / attacks
        } else {
            return None;
        };
        let cost = sender.worth - sender.outlook.worth(sender.energy - sent);
        Some(Offer { sent, gain: gain - sender.junk_price * target.junk as f32, cost })
    }

    /// The best move from a planet, if any is worth a turn. Notes whether it has anything left to take.
    fn best_move(
        &self,
        game: &Game,
        seat: &mut Seat,
        from: Index,
        energy: u64,
        post: &mut Post,
    ) -> Option<Order> {
        let (galaxy, temper) = (game.galaxy, &self.temper);
        let outlook =
            self.outlook(self.curve(galaxy.node(from), post.interior), (self.horizon - game.now) as f32);
        let (most, energy) = ((most_by_hand(energy) / 1000) as f32, display(energy));
        let eagerness = if energy < temper.ready * outlook.curve.cap { temper.urgency } else { 1.0 };
        let sender = Sender {
            worth: outlook.worth(energy),
            outlook,
            energy,
            most,
            junk_price: self.junk_price(game, seat),
        };

        let mut best = (temper.turn + temper.turn_backlog * (game.now - post.wakes) as f32, None);
        post.interior = true;
        for lane in galaxy.lanes(from) {
            let target = game.state(lane.to);
            if game.admits(seat.player, &target).is_err() || !seat.reaches(galaxy, lane.to) {
                continue;
            }
            let Some(Offer { sent, gain, cost }) = self.offer(game, seat, &sender, lane, &target) else {
                continue;
            };
            post.interior &= target.owner == Some(seat.player) || gain <= cost;
            if gain > eagerness * cost {
                let profit = (gain - cost) * seat.misjudgement();
                if profit > best.0 {
                    best = (
                        profit,
                        Some(Order { from, lane: *lane, sent: (1000 * sent as u64).min(1000 * most as u64) }),
                    );
                }
            }
        }
        best.1
    }

    /// Sleeps until the planet is ready or, if it is and has nothing to do, for longer each time.
    fn schedule(&mut self, game: &Game, planet: Index, energy: u64, mut post: Post) {
        let curve = self.curve(game.galaxy.node(planet), false);
        let (share, ready) = (display(energy) / curve.cap, self.temper.ready.min(0.97));
        let sleep = if share < ready {
            // A large planet may have enough for a good move long before.
            curve.seconds_between(share, ready + 0.005).min(400.0)
        } else {
            post.idle = (post.idle + 1).min(12);
            (self.temper.patience * curve.cap / curve.growth).min(200.0) * f32::from(1_u16 << post.idle) / 2.0
        };
        self.wake_at(planet, game.now + 1 + sleep as u64, post);
    }

    fn wake_at(&mut self, planet: Index, wakes: u64, post: Post) {
        self.posts.insert(planet, Post { wakes, ..post });
        self.agenda.push(Reverse((wakes, planet)));
    }
}

impl Mind for Planner {
    fn wakes(&self) -> Option<u64> {
        self.agenda.peek().map(|&Reverse((time, _))| time)
    }

    fn decide(&mut self, game: &Game, seat: &mut Seat) -> Option<Order> {
        let Reverse((time, planet)) = self.agenda.pop()?;
        let mut post = *self.posts.get(&planet).filter(|post| post.wakes == time)?;
        let state = game.refreshed(planet);
        if state.owner != Some(seat.player) {
            self.posts.remove(&planet);
            return None;
        }
        let order = self.best_move(game, seat, planet, state.energy, &mut post);
        if order.is_some() {
            post.idle = 0;
        }
        self.schedule(game, planet, state.energy - order.as_ref().map_or(0, |order| order.sent), post);
        order
    }

    fn received(&mut self, game: &Game, planet: Index) {
        let (post, energy) = (self.posts.get(&planet).copied(), game.state(planet).energy);
        if post.is_some_and(|post| post.wakes <= game.now) {
            return;
        }
        let post = Post { idle: 0, ..post.unwrap_or_default() };
        if display(energy) > self.temper.keep * 1.5 * display(game.galaxy.node(planet).stats.energy_cap) {
            self.wake_at(planet, game.now, post);
        } else {
            self.schedule(game, planet, energy, post);
        }
    }
}
