//! Which opponents can reach each of a player's planets, and whether the planet would fall.

use crate::{
    game::{
        hash::LocationId,
        world::{Empire, Energy, LivePlanet, Owner, Seconds, Silver, Stats, World, rules::ArrivalLimit},
    },
    geometry::{Coord, PlaceSet},
    play::sim::{
        PLAYER, PlanetGraph, Reach, check_moves,
        engine::{Entrant, Game, abandoning_stats, physics},
    },
    report::{Error, RouteError},
};
use rayon::prelude::*;
use serde::{Serialize, Serializer};
use std::{
    cmp::Reverse,
    collections::{BTreeMap, HashMap},
};

/// For each planet, only this many of the strongest possible attacks are listed. No fork lets more voyages than this be
/// under way to one planet.
const MOST_ATTACKS: usize = 30;

/// The danger that one of the player's planets is in. It serializes as `dfmap threats` prints it, with energy in whole
/// units.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Threat {
    /// Where the player's planet is.
    pub at: Coord,
    /// The planet's id.
    pub id: LocationId,
    /// The planet's level.
    pub level: u8,
    /// The energy that the planet held when the empire file was saved.
    #[serde(serialize_with = "in_units")]
    pub energy: Energy,
    /// Whether the attacks that are under way will capture the planet.
    pub falls: bool,
    /// Whether the planet falls, or would fall if one opponent sent everything now from every planet in reach.
    pub could_fall: bool,
    /// When the planet falls or, if it only could fall, the earliest time that was found for that.
    pub seconds: Option<Seconds>,
    /// The energy that the planet would need at that moment, if the attacks under way and all of any one opponent's
    /// attacks landed together.
    #[serde(serialize_with = "in_units")]
    pub energy_to_hold: Energy,
    /// The attacks that are under way, soonest first, and then the possible attacks, strongest first.
    pub attacks: Vec<Attack>,
    /// How many weaker possible attacks are not listed.
    pub unlisted_attacks: usize,
    /// The possible attacks of the most dangerous opponent, up to the game's limit on voyages.
    #[serde(skip)]
    pub(crate) worst_case: Vec<Attack>,
}

/// A voyage that an opponent has sent, or could send now with all of a planet's energy.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Attack {
    /// The opponent's address.
    pub player: String,
    /// The planet that sends, unless the player does not know where that planet is.
    pub from: Option<Coord>,
    /// When the attack lands, counted from when the empire file was saved.
    pub seconds: Seconds,
    /// The energy that arrives, before the planet's defense weakens it.
    #[serde(serialize_with = "in_units")]
    pub energy: Energy,
    /// Whether the opponent has already sent this voyage.
    pub under_way: bool,
    /// Whether the opponent would have to abandon the sending planet. Such an attack is listed only if an ordinary
    /// move from that planet would not be enough.
    pub abandons: bool,
    /// Whether this attack captures the planet, given the voyages that are under way.
    pub takes: bool,
}

fn in_units<S: Serializer>(energy: &Energy, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_f64(energy.units())
}

impl Empire {
    /// The danger that each of the player's planets is in, worst first. Destroyed and frozen planets are left out.
    /// This needs no map, because the empire file has the opponents' planets.
    pub fn threats(&self, world: &World) -> Result<Vec<Threat>, Error> {
        self.check_world(world)?;
        check_moves(world)?;
        if !self.knows_others {
            return Err(RouteError::OtherPlayersUnknown.into());
        }
        let mut threats = threats_to(world, self, &self.usable_planets().collect::<Vec<_>>());
        threats.sort_by_key(|threat| {
            (!threat.falls, !threat.could_fall, threat.seconds, threat.attacks.is_empty())
        });
        Ok(threats)
    }
}

/// The player's planets that the attacks under way will capture, unless the player acts.
pub fn falling_planets(world: &World, empire: &Empire) -> Vec<Coord> {
    let falls = |planet: &&LivePlanet| {
        empire.voyages_to(&planet.planet).iter().any(|voyage| voyage.player.is_opponent())
            && Defender::with(world, empire, planet, |defender| defender.fall(&[]).is_some())
    };
    empire.usable_planets().filter(falls).map(|live| live.planet.at).collect()
}

pub fn threat_to(world: &World, empire: &Empire, planet: &LivePlanet) -> Threat {
    threats_to(world, empire, &[planet]).remove(0)
}

fn threats_to(world: &World, empire: &Empire, planets: &[&LivePlanet]) -> Vec<Threat> {
    let places_by_id: HashMap<_, _> =
        empire.all_planets().map(|live| (live.planet.id, live.planet.at)).collect();
    let attackers = attackers(world, empire, planets);
    let none = Attackers::default();
    let assess = |planet: &&LivePlanet| {
        let attackers = attackers.get(&planet.planet.at).unwrap_or(&none);
        Defender::with(world, empire, planet, |defender| defender.threat(empire, attackers, &places_by_id))
    };
    planets.par_iter().map(assess).collect()
}

/// What one of an opponent's planets could land on one of the player's planets.
#[derive(Clone, Copy)]
struct Attacker<'e> {
    source: &'e LivePlanet,
    ordinary: Option<Landing>,
    abandoning: Option<Landing>,
}

#[derive(Clone, Copy, PartialEq)]
struct Landing {
    seconds: Seconds,
    energy: Energy,
}

#[derive(Default)]
struct Attackers<'e> {
    strongest: Vec<Attacker<'e>>,
    unlisted: usize,
}

impl Attackers<'_> {
    fn keep_strongest(&mut self) {
        let energy = |landing: Option<Landing>| landing.map(|landing| landing.energy);
        self.strongest
            .sort_by_key(|attacker| Reverse((energy(attacker.ordinary), energy(attacker.abandoning))));
        let weaker = self.strongest.drain(self.strongest.len().min(MOST_ATTACKS)..);
        self.unlisted += weaker.filter(|attacker| attacker.ordinary.is_some()).count();
    }
}

/// For each of `planets`, the opponents' planets that can reach it.
fn attackers<'e>(
    world: &World,
    empire: &'e Empire,
    planets: &[&LivePlanet],
) -> BTreeMap<Coord, Attackers<'e>> {
    let open = planets.iter().filter(|live| !live.is_closed && world.allows_moves_to(&live.planet));
    let places = PlaceSet::new(open.map(|live| live.planet.at));
    let mut found = BTreeMap::<Coord, Attackers>::new();
    let is_opponents =
        |live: &&LivePlanet| live.owner.as_ref().is_some_and(Owner::is_opponent) && !live.is_closed;
    for source in empire.others.values().filter(is_opponents) {
        let can_abandon = world.rules.moves().can_abandon
            && !source.is_home
            && empire.voyages_to(&source.planet).is_empty();
        let boosted = can_abandon.then(|| abandoning_stats(world, source.stats));
        let range = boosted.map_or(0, |stats| stats.range).max(source.stats.range);
        for at in places.within(source.planet.at, farthest_reach(source) * range as f64) {
            let Some(target) = empire.live(at) else { continue };
            let landing = |stats: Stats| landing(world, source, &stats, target);
            let attacker =
                Attacker { source, ordinary: landing(source.stats), abandoning: boosted.and_then(landing) };
            if attacker.ordinary.or(attacker.abandoning).is_some() {
                let attackers = found.entry(at).or_default();
                attackers.strongest.push(attacker);
                if attackers.strongest.len() == 2 * MOST_ATTACKS {
                    attackers.keep_strongest();
                }
            }
        }
    }
    found.values_mut().for_each(Attackers::keep_strongest);
    found
}

/// A distance, in ranges, beyond which a planet delivers nothing under any fork's rules.
fn farthest_reach(source: &LivePlanet) -> f64 {
    // A move loses a twentieth of the sender's cap, and halves with each range. Punk halves the distance to a quasar.
    let shares = source.energy.0 as f64 / source.stats.energy_cap.max(1) as f64;
    2.0 * (20.0 * shares.max(1.0)).log2() + 1.0
}

/// What lands on `target` if `source` sends all its energy now, with these stats.
fn landing(world: &World, source: &LivePlanet, stats: &Stats, target: &LivePlanet) -> Option<Landing> {
    let rules = world.rules.moves().energy;
    let distance = source.planet.at.distance(target.planet.at).ceil() as u64;
    let travel = (stats.speed > 0).then(|| world.travel(distance, stats.speed, target.planet.kind))?;
    let energy =
        physics::arriving(rules, stats, physics::decay(rules, stats, travel.distance), source.energy);
    (energy > Energy::ZERO).then_some(Landing { seconds: travel.time, energy })
}

/// A game that has only one planet, with the voyages that are on their way there.
struct Defender<'a> {
    game: Game<'a>,
    planet: &'a LivePlanet,
}

impl Defender<'_> {
    fn with<T>(world: &World, empire: &Empire, planet: &LivePlanet, work: impl FnOnce(Defender) -> T) -> T {
        let graph = PlanetGraph::for_empire(world, vec![planet.planet], empire, Reach::NONE);
        work(Defender { game: Game::of_empire(&graph, empire, true), planet })
    }

    /// The attack that first captures the planet, if one opponent adds these attacks.
    fn fall(&self, attacks: &[Landing]) -> Option<Landing> {
        let mut game = self.game.clone();
        let opponent = game.add_player(Entrant::default());
        for attack in attacks {
            game.add_voyage_under_way(opponent, 0, attack.energy, Silver::ZERO, attack.seconds);
        }
        while let Some(arrival) = game.next_arrival().and_then(|time| game.advance(time)) {
            if !game.belongs_to(&game.stored_state(0), PLAYER) {
                return Some(Landing { seconds: game.now, energy: arrival.voyage.arriving });
            }
        }
        None
    }

    fn threat(
        &self,
        empire: &Empire,
        attackers: &Attackers,
        places_by_id: &HashMap<LocationId, Coord>,
    ) -> Threat {
        let LivePlanet { planet, energy, stats, .. } = self.planet;
        let fall = self.fall(&[]);
        let hostile = empire.voyages_to(planet).iter().filter(|voyage| voyage.player.is_opponent());
        let mut attacks: Vec<_> = hostile
            .filter(|voyage| voyage.energy > Energy::ZERO)
            .map(|voyage| Attack {
                player: voyage.player.name().into(),
                from: voyage.from.and_then(|id| places_by_id.get(&id).copied()),
                seconds: voyage.arrives,
                energy: voyage.energy,
                under_way: true,
                abandons: false,
                takes: fall == Some(Landing { seconds: voyage.arrives, energy: voyage.energy }),
            })
            .collect();
        attacks.sort_by_key(|attack| attack.seconds);
        let under_way: Energy = attacks.iter().map(|attack| attack.energy).sum();

        let possible: Vec<_> =
            attackers.strongest.iter().filter_map(|attacker| self.possible(attacker)).collect();
        let (ArrivalLimit::EachSide(limit) | ArrivalLimit::InAll(limit)) = self.game.rules.arrivals;
        let mut by_player = BTreeMap::<&str, Vec<&Attack>>::new();
        for attack in &possible {
            let attacks = by_player.entry(&attack.player).or_default();
            attacks.extend((attacks.len() < limit.into()).then_some(attack));
        }
        let joint_fall = |attacks: &[&Attack]| {
            let landing = |attack: &&Attack| Landing { seconds: attack.seconds, energy: attack.energy };
            self.fall(&attacks.iter().map(landing).collect::<Vec<_>>()).map(|fall| fall.seconds)
        };
        let total = |attacks: &[&Attack]| attacks.iter().map(|attack| attack.energy).sum::<Energy>();
        let assaults: Vec<_> =
            by_player.values().map(|attacks| (joint_fall(attacks), total(attacks), attacks)).collect();
        let single_falls = possible.iter().filter(|attack| attack.takes).map(|attack| attack.seconds);
        let earliest = assaults.iter().filter_map(|&(falls_at, ..)| falls_at).chain(single_falls).min();
        let strongest = assaults.iter().map(|&(_, energy, _)| energy).max().unwrap_or_default();
        let damage = physics::damage(stats, under_way + strongest);
        let worst = assaults.iter().max_by_key(|&&(falls_at, energy, _)| (falls_at.is_some(), energy));
        let worst_case = worst.into_iter().flat_map(|&(.., attacks)| attacks).copied().cloned().collect();
        attacks.extend(possible);
        Threat {
            at: planet.at,
            id: planet.id,
            level: planet.level,
            energy: *energy,
            falls: fall.is_some(),
            could_fall: fall.is_some() || earliest.is_some(),
            seconds: fall.map(|fall| fall.seconds).or(earliest),
            energy_to_hold: Energy::from_units((damage.whole_units() + 1).min(u32::MAX.into())),
            attacks,
            unlisted_attacks: attackers.unlisted,
            worst_case,
        }
    }

    /// The ordinary move, unless only abandoning would capture the planet.
    fn possible(&self, attacker: &Attacker) -> Option<Attack> {
        let takes = |landing: &Landing| self.fall(&[*landing]) == Some(*landing);
        let (landing, abandons) = match (attacker.ordinary.filter(takes), attacker.abandoning.filter(takes)) {
            (None, Some(abandoning)) => (abandoning, true),
            _ => (attacker.ordinary?, false),
        };
        Some(Attack {
            player: attacker.source.owner.as_ref()?.name().into(),
            from: Some(attacker.source.planet.at),
            seconds: landing.seconds,
            energy: landing.energy,
            under_way: false,
            abandons,
            takes: takes(&landing),
        })
    }
}
