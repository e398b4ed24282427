//! A plan: the steps that one player takes, in order. Openings, routes and races all produce this type.

use super::{
    PlanetGraph, PlanetIndex,
    by_hand::Sliders,
    engine::{Action, Branch},
};
use crate::{
    game::world::{Energy, Level, PlanetType, Seconds, Silver},
    geometry::Coord,
    text::grouped,
};
use serde::{Serialize, Serializer};

/// The steps that one player takes, in the order of time.
///
/// `P` is the way in which the plan names a planet. The engine uses a planet's index in the graph. A plan that is
/// shown to a person uses coordinates, and serializes as one list for each kind of step.
#[derive(Clone, Debug)]
pub struct Plan<P = PlanetIndex> {
    pub steps: Vec<Step<P>>,
}

/// One transaction of a plan, with what came of it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Step<P = PlanetIndex> {
    Move(Move<P>),
    Upgrade(Upgrade<P>),
    Withdrawal(Withdrawal<P>),
    JunkTaken(JunkTaken<P>),
}

/// What a step's planet must hold before a person takes the step. Amounts serialize in thousandths.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Needs {
    /// The energy to wait for.
    pub energy: Energy,
    /// The silver to wait for.
    pub silver: Silver,
}

/// Energy and silver sent from one planet to another. The amounts and the arrival are those of a player who is never
/// late. Amounts serialize in thousandths.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Move<P = PlanetIndex> {
    /// When the player takes the step.
    pub time: Seconds,
    /// The planet that sends.
    pub from: P,
    /// The planet that receives.
    pub to: P,
    /// The energy that leaves.
    pub sent: Energy,
    /// The silver that is sent.
    pub silver: Silver,
    /// Whether the move gives up its source planet. Such a move sends everything that the planet holds.
    pub abandons: bool,
    /// The energy that is left when the move arrives.
    pub arriving: Energy,
    /// When the move arrives.
    pub arrives: Seconds,
    /// Whether the move captured its target before the game ended.
    pub captures: bool,
    /// The level of the target planet.
    pub level: Level,
    /// The type of the target planet.
    #[serde(rename = "type")]
    pub kind: PlanetType,
    /// What the sending planet must hold first.
    pub needs: Needs,
    /// Where to set the energy slider. It is 100 for a move that abandons its planet.
    pub percent: u8,
    /// Where to set the silver slider. It is 100 for a move that abandons its planet.
    pub silver_percent: u8,
}

/// The purchase of one upgrade rank.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Upgrade<P = PlanetIndex> {
    /// When the player takes the step.
    pub time: Seconds,
    /// The planet that is upgraded.
    pub at: P,
    /// Which branch is upgraded.
    pub branch: Branch,
    /// What the planet must hold first.
    pub needs: Needs,
}

/// Silver withdrawn at a spacetime rip.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Withdrawal<P = PlanetIndex> {
    /// When the player takes the step.
    pub time: Seconds,
    /// The spacetime rip.
    pub at: P,
    /// The silver that is withdrawn.
    pub silver: Silver,
    /// The points that the silver adds to the player's score in the game.
    pub points: u64,
    /// What the planet must hold first.
    pub needs: Needs,
}

/// Taking on a planet's space junk, under rules that make this a transaction of its own.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct JunkTaken<P = PlanetIndex> {
    /// When the player takes the step.
    pub time: Seconds,
    /// The planet whose junk is taken on.
    pub at: P,
    /// The amount of junk.
    pub junk: u64,
    /// What the planet must hold first.
    pub needs: Needs,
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

    pub fn upgrades(&self) -> impl Iterator<Item = &Upgrade<P>> {
        self.steps.iter().filter_map(|step| if let Step::Upgrade(made) = step { Some(made) } else { None })
    }

    pub fn withdrawals(&self) -> impl Iterator<Item = &Withdrawal<P>> {
        self.steps.iter().filter_map(|step| if let Step::Withdrawal(made) = step { Some(made) } else { None })
    }

    pub fn junk_taken(&self) -> impl Iterator<Item = &JunkTaken<P>> {
        self.steps.iter().filter_map(|step| if let Step::JunkTaken(made) = step { Some(made) } else { None })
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

impl<P: Copy> Step<P> {
    /// When the player takes the step.
    pub fn time(&self) -> Seconds {
        match *self {
            Self::Move(Move { time, .. })
            | Self::Upgrade(Upgrade { time, .. })
            | Self::Withdrawal(Withdrawal { time, .. })
            | Self::JunkTaken(JunkTaken { time, .. }) => time,
        }
    }

    fn renamed<Q>(&self, rename: impl Fn(P) -> Option<Q>) -> Option<Step<Q>> {
        Some(match *self {
            Self::Move(Move {
                time,
                from,
                to,
                sent,
                silver,
                abandons,
                arriving,
                arrives,
                captures,
                level,
                kind,
                needs,
                percent,
                silver_percent,
            }) => {
                let (from, to) = (rename(from)?, rename(to)?);
                Step::Move(Move {
                    time,
                    from,
                    to,
                    sent,
                    silver,
                    abandons,
                    arriving,
                    arrives,
                    captures,
                    level,
                    kind,
                    needs,
                    percent,
                    silver_percent,
                })
            }
            Self::Upgrade(Upgrade { time, at, branch, needs }) => {
                Step::Upgrade(Upgrade { time, at: rename(at)?, branch, needs })
            }
            Self::Withdrawal(Withdrawal { time, at, silver, points, needs }) => {
                Step::Withdrawal(Withdrawal { time, at: rename(at)?, silver, points, needs })
            }
            Self::JunkTaken(JunkTaken { time, at, junk, needs }) => {
                Step::JunkTaken(JunkTaken { time, at: rename(at)?, junk, needs })
            }
        })
    }
}

impl Step {
    pub(super) fn set_instructions(&mut self, wanted: Needs, sliders: Sliders) {
        match self {
            Self::Move(made) => {
                (made.needs, made.percent, made.silver_percent) = (wanted, sliders.energy, sliders.silver)
            }
            Self::Upgrade(Upgrade { needs, .. })
            | Self::Withdrawal(Withdrawal { needs, .. })
            | Self::JunkTaken(JunkTaken { needs, .. }) => *needs = wanted,
        }
    }

    fn action(&self) -> Action {
        match *self {
            Self::Move(Move { from, to, abandons: true, .. }) => Action::Abandon { from, to },
            Self::Move(Move { from, to, sent, silver, .. }) => {
                Action::Send { from, to, energy: sent, silver }
            }
            Self::Upgrade(Upgrade { at, branch, .. }) => Action::Upgrade { planet: at, branch },
            Self::Withdrawal(Withdrawal { at, silver, .. }) => Action::Withdraw { planet: at, silver },
            Self::JunkTaken(JunkTaken { at, .. }) => Action::TakeJunk { planet: at },
        }
    }
}

impl Step<Coord> {
    /// The planet that acts.
    pub fn planet(&self) -> Coord {
        match *self {
            Self::Move(Move { from: at, .. })
            | Self::Upgrade(Upgrade { at, .. })
            | Self::Withdrawal(Withdrawal { at, .. })
            | Self::JunkTaken(JunkTaken { at, .. }) => at,
        }
    }

    /// What to do at [that planet](Self::planet), such as `when it holds 1,240 energy, send 85% to (12, -40)`.
    pub fn instruction(&self) -> String {
        let (needs, action) = match *self {
            Self::Move(Move { needs, to, abandons: true, .. }) => {
                (needs, format!("abandon it, sending everything to {to}"))
            }
            Self::Move(Move { needs, to, percent, silver_percent: 0, .. }) => {
                (needs, format!("send {percent}% to {to}"))
            }
            Self::Move(Move { needs, to, percent, silver_percent, .. }) => {
                (needs, format!("send {percent}% with {silver_percent}% of its silver to {to}"))
            }
            Self::Upgrade(Upgrade { needs, branch, .. }) => (needs, format!("upgrade {branch}")),
            Self::Withdrawal(Withdrawal { needs, silver, .. }) => {
                (needs, format!("withdraw {} silver", grouped(silver.whole_units())))
            }
            Self::JunkTaken(JunkTaken { needs, junk, .. }) => (needs, format!("take on its {junk} junk")),
        };
        let amounts = [(needs.energy.whole_units(), "energy"), (needs.silver.whole_units(), "silver")];
        let amounts = amounts.into_iter().filter(|&(units, _)| units > 0);
        let amounts: Vec<_> = amounts.map(|(units, name)| format!("{} {name}", grouped(units))).collect();
        if amounts.is_empty() {
            format!("when it is yours, {action}")
        } else {
            format!("when it holds {}, {action}", amounts.join(" and "))
        }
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
        }
        let lists = Lists {
            moves: self.moves().collect(),
            upgrades: self.upgrades().collect(),
            withdrawals: self.withdrawals().collect(),
            junk_taken: self.junk_taken().collect(),
        };
        lists.serialize(serializer)
    }
}
