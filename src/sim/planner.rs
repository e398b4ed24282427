//! The default strategy. It puts a worth on every planet at every level of energy, and makes the
//! moves that add more worth to their target than they take from their source.
//!
//! Captures, pooled attacks and feeding energy forward all follow from that one comparison.

use super::{
    Galaxy, Index, Node, Play, Temper,
    galaxy::Lane,
    game::{Game, Refusal, State},
    ledger::Ledger,
    play::{Mind, Order, Seat, most_by_hand},
    worth::{Outlook, display},
};
use std::{cmp::Reverse, collections::BinaryHeap};

/// No planet waits for more than this share of its cap, which it nears ever more slowly.
const MOST_READY: f32 = 0.97;

pub(super) struct Planner {
    temper: Temper,
    horizon: u64,
    per_horizon: f32,
    posts: Ledger<Post>,
    /// When each planet next looks for a move. An entry that its post no longer names is stale.
    agenda: BinaryHeap<Reverse<Alarm>>,
}

/// A time and a planet in one number, which a heap orders without branching.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Alarm(u128);

impl Alarm {
    fn new(time: u64, planet: Index) -> Self {
        Self(u128::from(time) << 64 | u128::from(planet))
    }

    fn parts(self) -> (u64, Index) {
        ((self.0 >> 64) as u64, self.0 as Index)
    }
}

/// What the planner remembers about a planet of its own.
#[derive(Clone, Copy, Default)]
struct Post {
    wakes: u64,
    /// How many times running it has been ready, with nothing to do.
    idle: u8,
    /// Whether it had nothing left to take, when it last looked.
    interior: bool,
    /// One bit for each of its lanes that has stopped being worth a look.
    closed: u64,
    /// The lanes that were nearly the best when it last weighed them all, and when it next will.
    favourites: u64,
    reviews: u64,
}

/// A planet that is looking for a move.
struct Sender {
    outlook: Outlook,
    energy: f32,
    worth: f32,
    /// The most that it can send by hand.
    most: f32,
    junk_price: f32,
    class: usize,
    /// Whether it has reached the energy at which it looks for any move, and not only an urgent one.
    ready: bool,
    seconds_left: f32,
}

struct Offer {
    sent: f32,
    gain: f32,
    cost: f32,
}

/// Rounded towards zero, which needs no call to the maths library.
fn whole(units: f32) -> f32 {
    units as i32 as f32
}

impl Planner {
    pub fn new(play: &Play, galaxy: &Galaxy) -> Self {
        Self {
            temper: play.temper,
            horizon: play.horizon,
            per_horizon: 1.0 / play.horizon as f32,
            posts: Ledger::new(galaxy.size()),
            agenda: BinaryHeap::new(),
        }
    }

    fn outlook(&self, node: &Node, interior: bool, seconds_left: f32) -> Outlook {
        Outlook::new(&self.temper, node, interior, seconds_left, self.per_horizon)
    }

    /// Junk is dear while there is time to meet better planets, and as room runs out.
    fn junk_price(&self, game: &Game, seat: &Seat) -> f32 {
        let limit = game.galaxy.world.params.space_junk_limit.max(1) as f32;
        let (used, ahead) =
            (1.0 - game.junk_room(seat.player) as f32 / limit, 1.0 - game.now as f32 / self.horizon as f32);
        self.temper.junk
            * ahead
            * (1.0 + self.temper.junk_early * ahead)
            * (1.0 + self.temper.junk_scarcity * used)
            * (2000.0 / limit).min(2.0)
    }

    fn offer(
        &self,
        game: &Game,
        seat: &Seat,
        sender: &Sender,
        lane: &Lane,
        target: &State,
        interior: bool,
    ) -> Option<Offer> {
        let (temper, node, source_cap) = (&self.temper, game.galaxy.node(lane.to), sender.outlook.curve.cap);
        let (decay, toll) = (lane.decay as f32, source_cap / 20.0);
        let seconds_left = sender.seconds_left - lane.seconds as f32;
        if seconds_left <= 0.0 || sender.most * decay <= toll {
            return None;
        }
        let ours = target.owner == Some(seat.player);

        let (curve, seed) = (node.curve, temper.seed[node.class()]);
        let mut energy = display(target.energy);
        if target.owner.is_some() {
            energy = curve.after(energy, curve.decay((game.now + lane.seconds - target.updated) as f32));
        }
        // What the player will have there once its earlier moves have landed: below zero, what it lacks.
        let balance = display(target.inbound[seat.player])
            + if ours { energy } else { -energy * node.stats.defense as f32 / 100.0 };
        if !sender.ready && balance > temper.hunger * curve.cap {
            return None;
        }
        let to_reach = |share: f32| whole((share * curve.cap - balance + toll) / decay + 1.0);

        let spare = |share: f32| whole(sender.energy - share * source_cap).min(sender.most);
        let mut sent = to_reach(temper.fill[node.class()]).min(spare(temper.keep[sender.class]));
        if balance <= 0.0 && (sent..=spare(temper.keep_least)).contains(&to_reach(seed)) {
            sent = to_reach(seed);
        }
        let arriving = sent * decay - toll;
        if arriving < 0.01 {
            return None;
        }

        let gain = if balance + arriving > 0.0 {
            let outlook = self.outlook(node, interior, seconds_left);
            // A rival loses what the planet was worth to it.
            let denied =
                if target.owner.is_some() && !ours && balance <= 0.0 { outlook.worth(energy) } else { 0.0 };
            outlook.worth(balance + arriving) - outlook.worth(balance) + denied
        } else if target.owner.is_none() {
            // Pirates never grow back, so this buys its share of a later capture.
            let attacks = (seed * curve.cap - balance) / arriving;
            let later = self.outlook(node, false, (seconds_left - attacks * temper.pooling_seconds).max(0.0));
            temper.pooling * later.worth(seed * curve.cap) / attacks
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
        let (node, seconds_left) = (galaxy.node(from), (self.horizon - game.now) as f32);
        let (outlook, class) = (self.outlook(node, post.interior, seconds_left), node.class());
        let (most, energy) = ((most_by_hand(energy) / 1000) as f32, display(energy));
        let ready = energy >= temper.ready[class].min(MOST_READY) * node.curve.cap;
        let (eagerness, from_home) =
            (if ready { 1.0 } else { temper.urgency }, seat.distance(node.planet.at));
        let sender = Sender {
            worth: outlook.worth(energy),
            outlook,
            energy,
            most,
            junk_price: self.junk_price(game, seat),
            class,
            ready,
            seconds_left,
        };

        let mut best = (temper.turn + temper.turn_backlog * (game.now - post.wakes) as f32, None);
        // The more planets there are, the less each choice matters, and the longer a review lasts.
        let reviewing = game.now >= post.reviews || (ready && post.favourites == 0);
        let lanes = galaxy.lanes(from);
        let mut open =
            if reviewing { u64::MAX.unbounded_shr(64 - lanes.len().min(64) as u32) } else { post.favourites }
                & !post.closed;
        let mut profits = [0.0; 64];
        post.interior |= reviewing;
        seat.effort += open.count_ones();
        while open != 0 {
            let bit = open.trailing_zeros() as usize;
            open &= open - 1;
            let lane = &lanes[bit];
            let (target, to) = (game.state(lane.to), galaxy.node(lane.to));
            let (away, ours) = (seat.distance(to.planet.at), target.owner == Some(seat.player));
            let interior = ours && self.posts.get(lane.to).is_some_and(|post| post.interior);
            // Energy is fed forward: to planets that are larger, or as large with something left to take.
            let backward = ours && to.class() + usize::from(!interior) <= class.min(3);
            let admitted = game.admits(seat.player, &target);
            if backward || admitted == Err(Refusal::TooMuchJunk) || away > galaxy.reach.targets as f32 {
                post.closed |= 1 << bit;
                continue;
            }
            let offer = admitted.ok().and_then(|()| self.offer(game, seat, &sender, lane, &target, interior));
            let Some(Offer { sent, gain, cost }) = offer else { continue };
            // Ground farther from home opens up more.
            let gain = gain
                * (1.0
                    + temper.outwards * (away - from_home) / lane.distance as f32
                        * seconds_left
                        * self.per_horizon);
            post.interior &= ours || gain <= cost;
            if gain > eagerness * cost {
                let profit = (gain - cost) * seat.misjudgement();
                profits[bit] = profit;
                if profit > best.0 {
                    best = (
                        profit,
                        Some(Order { from, lane: *lane, sent: (1000 * sent as u64).min(1000 * most as u64) }),
                    );
                }
            }
        }
        if reviewing || best.1.is_none() {
            let is_favourite = |&bit: &usize| profits[bit] > temper.favour * best.0;
            post.favourites =
                (0..lanes.len().min(64)).filter(is_favourite).fold(0, |bits, bit| bits | 1 << bit);
        }
        if reviewing {
            post.reviews = game.now + (temper.review_seconds * self.posts.count() as f32) as u64;
        }
        best.1
    }

    /// Sleeps until the planet is ready or, if it is and has nothing to do, for longer each time.
    fn schedule(&mut self, game: &Game, planet: Index, energy: u64, mut post: Post) {
        let (curve, class) = (game.galaxy.node(planet).curve, game.galaxy.node(planet).class());
        let (share, ready) = (display(energy) / curve.cap, self.temper.ready[class].min(MOST_READY));
        let sleep = if share < ready {
            // A large planet may have enough for a good move long before.
            curve.seconds_between(share, ready + 0.005).min(self.temper.glance_seconds)
        } else {
            post.idle = (post.idle + 1).min(12);
            (self.temper.patience * curve.cap / curve.growth).min(200.0) * f32::from(1_u16 << post.idle) / 2.0
        };
        self.wake_at(planet, game.now + 1 + sleep as u64, post);
    }

    fn wake_at(&mut self, planet: Index, wakes: u64, post: Post) {
        self.posts.insert(planet, Post { wakes, ..post });
        self.agenda.push(Reverse(Alarm::new(wakes, planet)));
    }
}

impl Mind for Planner {
    fn wakes(&self) -> Option<u64> {
        self.agenda.peek().map(|Reverse(alarm)| alarm.parts().0)
    }

    fn decide(&mut self, game: &Game, seat: &mut Seat) -> Option<Order> {
        let (time, planet) = self.agenda.pop()?.0.parts();
        let mut post = *self.posts.get(planet).filter(|post| post.wakes == time)?;
        let state = game.refreshed(planet);
        if state.owner != Some(seat.player) {
            self.posts.remove(planet);
            // Lanes that led to it as a friend may now lead to a target.
            self.posts.values_mut().for_each(|post| post.closed = 0);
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
        let (post, energy) = (self.posts.get(planet).copied(), game.state(planet).energy);
        if post.is_some_and(|post| post.wakes <= game.now) {
            return;
        }
        let post = Post { idle: 0, ..post.unwrap_or_default() };
        if display(energy) > self.temper.rouse * game.galaxy.node(planet).curve.cap {
            self.wake_at(planet, game.now, post);
        } else {
            self.schedule(game, planet, energy, post);
        }
    }
}
