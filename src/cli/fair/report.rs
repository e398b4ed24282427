//! How `fair` shows the evenness of a lobby's homes and teams.

use crate::{
    cli::{
        duel::pair_json,
        output::{Out, table},
    },
    game::world::{Seconds, World},
    play::{
        lobby::{Balance, Lobby, LobbyTeams},
        sim::{Goal, StrategyKind},
    },
    text::{grouped, hours_and_minutes, percent},
};
use serde_json::{Value, json};
use std::io;

fn strategy_name(balance: &Balance) -> &'static str {
    if balance.strategy == StrategyKind::Naive { "naive" } else { "default" }
}

fn balance_json(balance: &Balance) -> Value {
    json!({
        "horizon": balance.horizon,
        "pace": balance.pace,
        "worst_win_rate": balance.worst_rate(),
        "score_gap": balance.score_gap(),
        "scores": balance.scores,
        "pairs": balance.pairs.iter().map(pair_json).collect::<Value>(),
    })
}

/// The fields that say how even the lobby is.
pub fn json(lobby: &Lobby) -> Value {
    let worst_case = lobby.worst_case().map(|(balance, pair)| {
        let mut fields = pair_json(&pair);
        fields["horizon"] = json!(balance.horizon);
        fields["pace"] = json!(balance.pace);
        fields
    });
    let teams = lobby.teams.as_ref().map(|teams| {
        let mut fields = balance_json(&teams.balance);
        fields["members"] = json!(teams.members);
        fields["explanations"] = json!(teams.explanations);
        fields
    });
    let mut fields = json!({
        "fair": lobby.is_fair(),
        "world_radius": lobby.world_radius,
        "other_games": lobby.other_games.iter().map(balance_json).collect::<Value>(),
        "worst_case": worst_case,
        "teams": teams,
    });
    for balance in &lobby.balances {
        fields["spread"][strategy_name(balance)] = balance_json(balance);
    }
    fields
}

pub fn write(out: Out, lobby: &Lobby, world: &World, goal: Goal) -> io::Result<()> {
    if lobby.world_radius > world.radius() {
        let (players, radius) = (lobby.homes.len(), grouped(lobby.world_radius));
        writeln!(
            out,
            "\nThe games assume a radius of {radius}, which the world has once {players} players have joined."
        )?;
    } else if world.is_radius_set_by_user() && !world.params.world_radius_locked {
        let radius = grouped(world.radius());
        writeln!(
            out,
            "\nThe games assume no growth beyond the radius of {radius} that you gave for this map."
        )?;
    }
    let rates = |balance: &Balance| {
        format!("{} to {}", percent(1.0 - balance.worst_rate()), percent(balance.worst_rate()))
    };
    if let Some(note) = goal.duel_note() {
        writeln!(out, "\n{note}\n")?;
        let row = |balance: &Balance| {
            vec![strategy_name(balance).into(), rates(balance), percent(balance.score_gap())]
        };
        table(out, &["strategy", "win rates", ">gap in mean score"], lobby.balances.iter().map(row))?;
    } else {
        writeln!(
            out,
            "\nEach pair played new games. A win rate may be off by the margin, in percentage points:\n"
        )?;
        let row = |balance: &Balance| {
            vec![
                strategy_name(balance).into(),
                hours_and_minutes(balance.horizon.0),
                hours_and_minutes(balance.pace.0),
                rates(balance),
                format!("{:.0}", 100.0 * balance.margin()),
                percent(balance.score_gap()),
            ]
        };
        let other_strategy = lobby.balances.iter().filter(|balance| balance.strategy != lobby.strategy);
        let headings = ["strategy", ">horizon", ">pace", "win rates", ">margin", ">gap in mean score"];
        table(out, &headings, lobby.games().chain(other_strategy).map(row))?;
        if let Some((Balance { horizon, pace, .. }, pair)) = lobby.worst_case() {
            let [horizon, pace] = [horizon, pace].map(|time| hours_and_minutes(time.0));
            let (stronger, weaker, rate) = (pair.a + 1, pair.b + 1, percent(pair.rate()));
            writeln!(
                out,
                "\nThe worst case: home {stronger} beats home {weaker} in {rate} of games of {horizon}, with a step every {pace}."
            )?;
        }
    }
    lobby.teams.as_ref().map_or(Ok(()), |teams| write_teams(out, teams, world, goal))
}

fn write_teams(out: Out, teams: &LobbyTeams, world: &World, goal: Goal) -> io::Result<()> {
    let balance = &teams.balance;
    let row = |(team, homes): (usize, &Vec<usize>)| {
        let homes: Vec<_> = homes.iter().map(|home| (home + 1).to_string()).collect();
        let result = match balance.scores[team] {
            f64::NEG_INFINITY => "cannot win".into(),
            score if balance.is_time_trial => format!("wins at {}", Seconds(-score as u64)),
            score => goal.amount(world, score),
        };
        let note =
            teams.explanations.get(team).map_or(String::new(), |explanation| format!("\n{explanation}"));
        vec![(team + 1).to_string(), homes.join(", "), result + &note]
    };
    writeln!(out)?;
    table(out, &[">team", "homes", "result"], teams.members.iter().enumerate().map(row))?;
    writeln!(out, "\nWith teams, only the teams must be even, and not each pair of homes.")?;
    writeln!(out, "{}.", verdict(teams))
}

/// Says which team is ahead, and by how much.
fn verdict(teams: &LobbyTeams) -> String {
    let balance = &teams.balance;
    let Some(pair) = balance.worst_pair().filter(|pair| pair.wins > pair.losses) else {
        return "No team is ahead".into();
    };
    if !balance.is_time_trial {
        return format!("Team {} beats team {} in {} of games", pair.a + 1, pair.b + 1, percent(pair.rate()));
    }
    let by_score = |a: &usize, b: &usize| balance.scores[*a].total_cmp(&balance.scores[*b]);
    let first = (0..balance.scores.len()).max_by(by_score).unwrap_or(pair.a);
    let last = (0..balance.scores.len()).min_by(by_score).unwrap_or(pair.b);
    let lead = match balance.scores[first] - balance.scores[last] {
        f64::INFINITY => format!("team {}, which cannot win", last + 1),
        seconds => format!("team {} by {} s", last + 1, grouped(seconds as u64)),
    };
    format!("Team {} is ahead of {lead}: {}", first + 1, teams.explanations[first])
}
