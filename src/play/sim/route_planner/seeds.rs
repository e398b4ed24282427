//! The schemes that a search starts from. Small changes cannot turn one way across a map into another.

use super::{
    chain::{Chains, Hop, Style},
    course::{Course, PLAYER},
    scheme::{Role, RoleIndex, STAYS, Scheme},
};
use crate::{
    game::world::PlanetType,
    play::sim::{PlanetIndex, engine::Branch},
};

/// A finish so late that no last move is made.
const NO_FINISH: f64 = 1e12;
/// A cost for each hop that outweighs any time.
const FEWEST_HOPS: f64 = 1e8;
/// A planet that is to be upgraded gets silver from this many fields.
const FIELDS: usize = 2;

pub struct Seeds<'a> {
    course: &'a Course<'a>,
    /// The chains from the player's planets.
    chains: Chains,
    style: Style,
}

impl<'a> Seeds<'a> {
    pub fn new(course: &'a Course<'a>, abandons: bool) -> Self {
        let junk_room = if course.may_abandon { u64::MAX } else { course.start.junk_room(PLAYER) };
        let style = Style { abandons, junk_room, ..Style::PLAIN };
        let seeds = Self::in_style(course, style);
        if seeds.chains.target.is_some() || course.may_abandon {
            return seeds;
        }
        // The quickest chains may have used up the room for junk.
        Self::in_style(course, Style { hop_cost: FEWEST_HOPS, ..style })
    }

    pub fn in_style(course: &'a Course<'a>, style: Style) -> Self {
        let starts = Hop::starts(course);
        let mut wanted = course.targets.clone();
        wanted.retain(|target| !course.owned.contains(target));
        Self { course, chains: Chains::find(course, &starts, &[], &wanted, style), style }
    }

    /// The quickest chain to a target, and from there to each further one that is needed.
    pub fn direct(&self) -> Option<Scheme> {
        let mut draft = Draft::new(self.course);
        if draft.lacks_targets() {
            draft.add_path(self.chains.path(self.chains.target?));
        }
        draft.complete(self.style)
    }

    /// The strongest planets that can be reached in good time, best first.
    pub fn waypoints(&self, count: usize) -> Vec<PlanetIndex> {
        let course = self.course;
        let merit = |planet: PlanetIndex| {
            let stats = course.stats(planet);
            let distances = course.targets.iter().map(|&target| course.distance(planet, target));
            let flight = 100.0 * distances.fold(f64::INFINITY, f64::min) / stats.speed.max(1) as f64;
            (stats.range as f64 * stats.energy_cap as f64).cbrt() / (self.chains.hop(planet).ready + flight)
        };
        let others = self.chains.reached.iter().filter(|planet| !course.targets.contains(planet));
        let mut planets: Vec<_> = others.map(|&planet| (merit(planet), planet)).collect();
        planets.sort_by(|a, b| b.0.total_cmp(&a.0));
        planets.into_iter().take(count).map(|(_, planet)| planet).collect()
    }

    /// A chain that passes through `waypoint`.
    pub fn through(&self, waypoint: PlanetIndex) -> Option<Scheme> {
        let mut draft = Draft::new(self.course);
        draft.add_path(self.chains.path(waypoint));
        draft.reach_target(&[self.chains.hop(waypoint)], self.style)?;
        draft.complete(self.style)
    }

    /// A chain to `base`, which buys range with the silver of fields nearby, and sends to a target from afar.
    pub fn shooting_from(&self, base: PlanetIndex) -> Option<Scheme> {
        let course = self.course;
        let mut draft = Draft::new(course);
        draft.add_path(self.chains.path(base));
        let unowned = course.targets.iter().copied().filter(|target| !course.owned.contains(target));
        let target =
            unowned.min_by(|&a, &b| course.distance(base, a).total_cmp(&course.distance(base, b)))?;
        let base_role = draft.role(base);
        let target_role = draft.role(target);
        draft.roles[base_role].sink = Some(target_role);
        draft.roles[base_role].high = 0.9;

        let mut has_ranks = false;
        while draft.roles[base_role].add_rank(course, Branch::Range) {
            has_ranks = true;
        }
        for field in self.fields_for(base).into_iter().filter(|_| has_ranks) {
            let field_role = match draft.find(field) {
                Some(role) => role,
                None => draft.add_side_path(self.chains.path(field), base_role),
            };
            draft.roles[field_role].feeds = STAYS;
        }
        draft.complete(self.style)
    }

    fn fields_for(&self, base: PlanetIndex) -> Vec<PlanetIndex> {
        let course = self.course;
        let is_near_field = |&planet: &PlanetIndex| {
            course.planet(planet).kind == PlanetType::AsteroidField
                && !course.targets.contains(&planet)
                && course.distance(planet, base) < 3.0 * course.stats(planet).range as f64
        };
        let mut fields: Vec<_> = self.chains.reached.iter().copied().filter(is_near_field).collect();
        fields.sort_by_key(|&field| std::cmp::Reverse(course.stats(field).silver_growth));
        fields.truncate(FIELDS);
        fields
    }
}

/// A scheme in the making, whose targets may be anywhere among its roles.
struct Draft<'a> {
    course: &'a Course<'a>,
    roles: Vec<Role>,
    /// How each planet on its chains is reached.
    hops: Vec<Hop>,
}

impl<'a> Draft<'a> {
    fn new(course: &'a Course<'a>) -> Self {
        let held = course.targets.iter().filter(|target| course.owned.contains(target));
        Self {
            course,
            roles: held
                .take(course.objective.required(course.graph.world))
                .map(|&target| Role::new(course, target))
                .collect(),
            hops: Hop::starts(course),
        }
    }

    fn find(&self, planet: PlanetIndex) -> Option<RoleIndex> {
        self.roles.iter().position(|role| role.planet == planet)
    }

    fn role(&mut self, planet: PlanetIndex) -> RoleIndex {
        self.find(planet).unwrap_or_else(|| {
            self.roles.push(Role::new(self.course, planet));
            self.roles.len() - 1
        })
    }

    fn is_target(&self, role: RoleIndex) -> bool {
        self.course.targets.contains(&self.roles[role].planet)
    }

    fn lacks_targets(&self) -> bool {
        let count = (0..self.roles.len()).filter(|&role| self.is_target(role)).count();
        count < self.course.objective.required(self.course.graph.world)
    }

    /// Each planet of the path captures the next, and then feeds it.
    fn add_path(&mut self, path: Vec<Hop>) {
        for hop in path {
            let Some(from) = hop.from.map(|from| self.role(from)) else { continue };
            let to = self.role(hop.planet);
            self.hops.push(hop);
            if self.is_target(to) {
                (self.roles[from].high, self.roles[from].low) = (hop.high, hop.low);
            } else {
                // A capture that abandons its sender must come after any that is added later.
                let turn = self.roles.len() as f64 * if self.roles[from].feeds == 0 { -1.0 } else { 1.0 };
                let role = self.roles[to];
                self.roles[to] = Role {
                    captor: Some(from),
                    turn,
                    launch: hop.high,
                    surplus: 1.0,
                    reserve: hop.low,
                    ..role
                };
            }
            if self.roles[from].sink.is_none() {
                self.roles[from].sink = Some(to);
                if hop.abandons {
                    self.roles[from].feeds = 0;
                }
            } else if self.is_target(to) {
                // Once its own target is full, it passes over that one.
                let sinks = std::iter::successors(Some(from), |&role| self.roles[role].sink);
                let last = sinks.last().unwrap_or(from);
                self.roles[last].sink = Some(to);
            }
        }
    }

    /// Adds the part of a path that is new, whose planets feed `sink`. Returns the role at its end.
    fn add_side_path(&mut self, path: Vec<Hop>, sink: RoleIndex) -> RoleIndex {
        let mut last = sink;
        for hop in path {
            if let Some(role) = self.find(hop.planet) {
                last = role;
                continue;
            }
            let captor = hop.from.map(|_| last);
            last = self.role(hop.planet);
            let role = self.roles[last];
            self.roles[last] =
                Role { captor, turn: NO_FINISH, launch: hop.high, surplus: 0.3, sink: Some(sink), ..role };
            if let Some(captor) = captor {
                self.roles[captor].feeds = STAYS;
            }
        }
        last
    }

    fn reach_target(&mut self, starts: &[Hop], style: Style) -> Option<()> {
        let used: Vec<_> =
            self.roles.iter().map(|role| role.planet).chain(self.course.owned.iter().copied()).collect();
        let wanted: Vec<_> =
            self.course.targets.iter().copied().filter(|target| !used.contains(target)).collect();
        let chains = Chains::find(self.course, starts, &used, &wanted, style);
        self.add_path(chains.path(chains.target?));
        Some(())
    }

    /// Adds chains to as many more targets as are needed, and puts the targets first.
    fn complete(mut self, style: Style) -> Option<Scheme> {
        while self.lacks_targets() {
            let mut starts = self.hops.clone();
            starts.retain(|hop| self.course.stats(hop.planet).energy_growth > 0);
            self.reach_target(&starts, Style { keeps_start: true, ..style })?;
        }
        let mut order: Vec<_> = (0..self.roles.len()).collect();
        order.sort_by_key(|&role| !self.is_target(role));
        let renumbered = |link: Option<RoleIndex>| order.iter().position(|&role| Some(role) == link);
        let role = |&old: &RoleIndex| {
            let role = self.roles[old];
            Role { captor: renumbered(role.captor), sink: renumbered(role.sink), ..role }
        };
        let targets = order.iter().filter(|&&role| self.is_target(role)).count();
        Some(Scheme { roles: order.iter().map(role).collect(), targets, finish: NO_FINISH })
    }
}
