//! The steps of a plan: what each kind of step records, and how it is worded for a person.

use super::{
    PlanetIndex,
    by_hand::Sliders,
    engine::{Action, Branch},
};
use crate::{
    game::world::{Artifact, Energy, Level, PlanetType, Seconds, Silver},
    geometry::Coord,
    text::grouped,
};
use serde::Serialize;

/// One transaction of a plan, with what came of it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Step<P = PlanetIndex> {
    Move(Move<P>),
    Upgrade(Upgrade<P>),
    Withdrawal(Withdrawal<P>),
    JunkTaken(JunkTaken<P>),
    ShipMove(ShipMove<P>),
    Prospect(Prospect<P>),
    Find(Find<P>),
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

/// A flight of the player's gear ship. It carries no energy, and the player need not own either planet.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct ShipMove<P = PlanetIndex> {
    /// When the player takes the step. The ship must have landed on `from`.
    pub time: Seconds,
    /// The planet that the ship leaves. The ship flies at this planet's speed.
    pub from: P,
    /// The planet that the ship flies to.
    pub to: P,
    /// When the ship lands.
    pub arrives: Seconds,
    /// Always zero, because a ship needs no energy and no silver.
    pub needs: Needs,
}

/// Prospecting a foundry, which is the first of the two steps that collect its artifact.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Prospect<P = PlanetIndex> {
    /// When the player takes the step.
    pub time: Seconds,
    /// The foundry.
    pub at: P,
    /// What the foundry must hold first.
    pub needs: Needs,
    /// Whether the player's gear ship must have landed on the foundry first.
    pub needs_gear_ship: bool,
}

/// Finding the artifact of a prospected foundry. It must come less than 256 blocks after the prospect.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Find<P = PlanetIndex> {
    /// When the player takes the step.
    pub time: Seconds,
    /// The foundry.
    pub at: P,
    /// The artifact, if the world's artifacts are predictable.
    pub artifact: Option<Artifact>,
    /// The artifact's points. They are an average, unless the artifact is predictable.
    pub points: f64,
    /// What the foundry must hold first.
    pub needs: Needs,
    /// Whether the player's gear ship must still be on the foundry.
    pub needs_gear_ship: bool,
}

impl<P: Copy> Step<P> {
    /// When the player takes the step.
    pub fn time(&self) -> Seconds {
        match *self {
            Self::Move(Move { time, .. })
            | Self::Upgrade(Upgrade { time, .. })
            | Self::Withdrawal(Withdrawal { time, .. })
            | Self::JunkTaken(JunkTaken { time, .. })
            | Self::ShipMove(ShipMove { time, .. })
            | Self::Prospect(Prospect { time, .. })
            | Self::Find(Find { time, .. }) => time,
        }
    }

    /// The planet that acts.
    pub fn planet(&self) -> P {
        match *self {
            Self::Move(Move { from: at, .. })
            | Self::Upgrade(Upgrade { at, .. })
            | Self::Withdrawal(Withdrawal { at, .. })
            | Self::JunkTaken(JunkTaken { at, .. })
            | Self::ShipMove(ShipMove { from: at, .. })
            | Self::Prospect(Prospect { at, .. })
            | Self::Find(Find { at, .. }) => at,
        }
    }

    /// The planet that the step sends a move or a ship to, if it sends one.
    pub fn destination(&self) -> Option<P> {
        match *self {
            Self::Move(Move { to, .. }) | Self::ShipMove(ShipMove { to, .. }) => Some(to),
            _ => None,
        }
    }

    pub(super) fn renamed<Q>(&self, rename: impl Fn(P) -> Option<Q>) -> Option<Step<Q>> {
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
            Self::ShipMove(ShipMove { time, from, to, arrives, needs }) => {
                Step::ShipMove(ShipMove { time, from: rename(from)?, to: rename(to)?, arrives, needs })
            }
            Self::Prospect(Prospect { time, at, needs, needs_gear_ship }) => {
                Step::Prospect(Prospect { time, at: rename(at)?, needs, needs_gear_ship })
            }
            Self::Find(Find { time, at, artifact, points, needs, needs_gear_ship }) => {
                Step::Find(Find { time, at: rename(at)?, artifact, points, needs, needs_gear_ship })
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
            | Self::JunkTaken(JunkTaken { needs, .. })
            | Self::ShipMove(ShipMove { needs, .. })
            | Self::Prospect(Prospect { needs, .. })
            | Self::Find(Find { needs, .. }) => *needs = wanted,
        }
    }

    pub(super) fn action(&self) -> Action {
        match *self {
            Self::Move(Move { from, to, abandons: true, .. }) => Action::Abandon { from, to },
            Self::Move(Move { from, to, sent, silver, .. }) => {
                Action::Send { from, to, energy: sent, silver }
            }
            Self::Upgrade(Upgrade { at, branch, .. }) => Action::Upgrade { planet: at, branch },
            Self::Withdrawal(Withdrawal { at, silver, .. }) => Action::Withdraw { planet: at, silver },
            Self::JunkTaken(JunkTaken { at, .. }) => Action::TakeJunk { planet: at },
            Self::ShipMove(ShipMove { from, to, .. }) => Action::MoveShip { from, to },
            Self::Prospect(Prospect { at, .. }) => Action::Prospect { planet: at },
            Self::Find(Find { at, .. }) => Action::Find { planet: at },
        }
    }
}

impl Step<Coord> {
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
            Self::ShipMove(ShipMove { to, .. }) => {
                return format!("when your gear ship is there, send the ship to {to}");
            }
            Self::Prospect(Prospect { needs_gear_ship: true, .. }) => {
                return "when it is yours and your gear ship is there, prospect it".into();
            }
            Self::Prospect(Prospect { needs, .. }) => (needs, "prospect it".into()),
            Self::Find(_) => return "as soon as it is prospected, find its artifact".into(),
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
