//! A plan: the steps that one player takes, in order. Openings, routes and races all produce this type.

use super::{
    Find, JunkTaken, Move, PlanetGraph, PlanetIndex, Prospect, ShipMove, Step, Upgrade, Withdrawal,
    engine::Action,
};
use crate::{game::world::Seconds, geometry::Coord};
use serde::{Serialize, Serializer};

/// The steps that one player takes, in the order of time.
///
/// `P` is the way in which the plan names a planet. The engine uses a planet's index in the graph. A plan that is
/// shown to a person uses coordinates, and serializes as one list for each kind of step.
#[derive(Clone, Debug)]
pub struct Plan<P = PlanetIndex> {
    pub steps: Vec<Step<P>>,
}

impl<P> Default for Plan<P> {
    fn default() -> Self {
        Self { steps: Vec::new() }
    }
}

impl<P: Copy> Plan<P> {
    pub fn moves(&self) -> impl Iterator<Item = &Move<P>> + Clone {
        self.steps.iter().filter_map(|step| if let Step::Move(made) = step { Some(made) } else { None })
    }

    /// The moves that capture their target, in the order in which they are sent.
    pub fn captures(&self) -> impl Iterator<Item = &Move<P>> + Clone {
        self.moves().filter(|made| made.captures)
    }

    /// The same moves, each with the number of its step, counted from 1. Tables and pictures show these numbers.
    pub fn numbered_captures(&self) -> impl Iterator<Item = (usize, &Move<P>)> {
        (1..).zip(&self.steps).filter_map(|(number, step)| match step {
            Step::Move(made) if made.captures => Some((number, made)),
            _ => None,
        })
    }

    pub fn upgrades(&self) -> impl Iterator<Item = &Upgrade<P>> {
        self.steps.iter().filter_map(|step| if let Step::Upgrade(made) = step { Some(made) } else { None })
    }

    pub fn withdrawals(&self) -> impl Iterator<Item = &Withdrawal<P>> {
        self.steps.iter().filter_map(|step| if let Step::Withdrawal(made) = step { Some(made) } else { None })
    }

    pub fn junk_taken(&self) -> impl Iterator<Item = &JunkTaken<P>> {
        self.steps.iter().filter_map(|step| if let Step::JunkTaken(made) = step { Some(made) } else { None })
    }

    pub fn ship_moves(&self) -> impl Iterator<Item = &ShipMove<P>> {
        self.steps.iter().filter_map(|step| if let Step::ShipMove(made) = step { Some(made) } else { None })
    }

    pub fn prospects(&self) -> impl Iterator<Item = &Prospect<P>> {
        self.steps.iter().filter_map(|step| if let Step::Prospect(made) = step { Some(made) } else { None })
    }

    pub fn finds(&self) -> impl Iterator<Item = &Find<P>> {
        self.steps.iter().filter_map(|step| if let Step::Find(made) = step { Some(made) } else { None })
    }

    /// Every planet that the plan sends a move or its gear ship to. A planet may come more than once.
    pub fn destinations(&self) -> impl Iterator<Item = P> {
        self.steps.iter().filter_map(Step::destination)
    }

    /// The same plan with every planet named in another way, or `None` if `rename` has no name for a planet.
    fn renamed<Q>(&self, rename: impl Fn(P) -> Option<Q>) -> Option<Plan<Q>> {
        Some(Plan { steps: self.steps.iter().map(|step| step.renamed(&rename)).collect::<Option<_>>()? })
    }
}

impl Plan {
    /// The planets that the plan sends moves to, sorted.
    pub fn targets(&self) -> Vec<PlanetIndex> {
        let mut targets: Vec<_> = self.moves().map(|made| made.to).collect();
        targets.sort_unstable();
        targets.dedup();
        targets
    }

    /// The actions that make the engine play this plan again, each with its time.
    pub fn actions(&self) -> Vec<(Seconds, Action)> {
        self.steps.iter().map(|step| (step.time(), step.action())).collect()
    }

    /// The same plan, with planets named by their coordinates.
    pub fn with_coordinates(&self, graph: &PlanetGraph) -> Plan<Coord> {
        self.renamed(|index| Some(graph.node(index).planet.at)).expect("every planet has coordinates")
    }
}

impl Plan<Coord> {
    /// The same plan, with planets named by their indices. Returns `None` if `graph` lacks one of the planets.
    pub fn with_indices(&self, graph: &PlanetGraph) -> Option<Plan> {
        self.renamed(|at| graph.find(at))
    }
}

impl Serialize for Plan<Coord> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Lists<'a> {
            moves: Vec<&'a Move<Coord>>,
            upgrades: Vec<&'a Upgrade<Coord>>,
            withdrawals: Vec<&'a Withdrawal<Coord>>,
            #[serde(skip_serializing_if = "Vec::is_empty")]
            junk_taken: Vec<&'a JunkTaken<Coord>>,
            ship_moves: Vec<&'a ShipMove<Coord>>,
            prospects: Vec<&'a Prospect<Coord>>,
            finds: Vec<&'a Find<Coord>>,
        }
        let lists = Lists {
            moves: self.moves().collect(),
            upgrades: self.upgrades().collect(),
            withdrawals: self.withdrawals().collect(),
            junk_taken: self.junk_taken().collect(),
            ship_moves: self.ship_moves().collect(),
            prospects: self.prospects().collect(),
            finds: self.finds().collect(),
        };
        lists.serialize(serializer)
    }
}
