//! The constants of the route planner, which plans routes and races.

use crate::game::world::Seconds;

constants! {
    // The area and its planets.

    /// How far a plan may stray from the straight line to its target, as a share of that line's length.
    AREA_MARGIN_SHARE: f64 = 0.35, Share in 0..=1;

    /// How far a plan may stray, however short the line is.
    AREA_MARGIN_SPACINGS: f64 = 14.0, Spacings in 2..=50;

    /// The area covers the player's planets that are at most this many times as far from the target as the
    /// nearest is.
    START_DISTANCE_FACTOR: f64 = 2.0, Factor in 1..=10;

    /// The area also covers this many of the planets that could deliver the most energy.
    STARTS_THAT_SET_THE_AREA: usize = 2, Count in 1..=20;

    /// A planet that is in no danger is reinforced to this share of its energy cap.
    REINFORCED_SHARE: f64 = 0.99, Share in 0.5..=1;

    /// How many planets of each level the search takes from around the start.
    PLANETS_NEAR_START: usize = 40, Count in 5..=400;

    /// How many planets of each level the search takes from around the targets.
    PLANETS_NEAR_TARGET: usize = 60, Count in 5..=400;

    /// How many planets of each level the search takes from between the start and the targets.
    PLANETS_ON_THE_WAY: usize = 200, Count in 20..=2000;

    /// From a large empire, the search uses this many of the planets that could deliver the most energy.
    STRONGEST_STARTS: usize = 48, Count in 1..=500;

    /// It also uses this many of the other planets that are nearest to a target.
    NEAREST_STARTS: usize = 32, Count in 0..=500;

    /// How many of the nearest planets of each level count as a planet's neighbours.
    NEIGHBOURS_PER_LEVEL: usize = 10, Count in 2..=50;

    /// If the usual choice of planets gives no plan, the search is repeated with this many times more
    /// planets.
    WIDER_SEARCH_FACTOR: usize = 5, Factor in 2..=20;

    // Effort.

    /// How many strong planets on the way a quick search builds first policies around.
    QUICK_WAYPOINTS: usize = 1, Count in 0..=10;

    /// How many strong planets on the way a full search builds first policies around.
    FULL_WAYPOINTS: usize = 6, Count in 1..=30;

    /// The work that a quick search may do.
    QUICK_WORK: u64 = 1_000_000, Work in 10_000..=1e7;

    /// The standard paces, for each of which a full search has a stage.
    STAGE_PACES: [Seconds; 5] = [Seconds(60), Seconds(30), Seconds(20), Seconds(10), Seconds(5)], Seconds in 1..=600;

    /// The work that each of those stages may do.
    STAGE_WORK: [u64; 5] = [7_000_000, 4_000_000, 5_000_000, 24_000_000, 5_000_000], Work in 1e5..=1e9;

    /// The work of the last stage, if the player's pace is not a standard pace.
    OTHER_PACE_WORK: u64 = 6_000_000, Work in 1e5..=1e9;

    /// If the player has voyages under way, each stage runs twice, and each run gets this share of the stage's work.
    REPLANNING_WORK_SHARE: f64 = 0.75, Share in 0.5..=1;

    /// After the margins are widened, the search goes on for this share of the stage's work.
    REPAIR_WORK_SHARE: f64 = 0.1, Share in 0..=1;

    /// A later stage's plan may take this multiple of the time of the quickest plan so far, if it has fewer steps.
    MOST_SLOWING: f64 = 1.01, Factor in 1..=1.02;

    /// The work that is counted for starting a trial. Updating one participant's intent counts as 1.
    WORK_PER_TRIAL: u64 = 20, Work in 1..=200;

    /// The work that is counted for each participant at the start of a trial.
    WORK_PER_PARTICIPANT: u64 = 3, Work in 0..=30;

    /// The work that is counted for landing a voyage.
    WORK_PER_ARRIVAL: u64 = 2, Work in 0..=30;

    /// The work that is counted for trying an action on the engine.
    WORK_PER_ACTION: u64 = 3, Work in 0..=30;

    // Playing a trial.

    /// The most steps in a plan.
    MAX_STEPS: usize = 2000, Count in 100..=20_000;

    /// A trial ends after this many times `MAX_STEPS` turns, counting the turns in which no step was taken.
    MAX_TURNS_PER_STEP: usize = 2, Factor in 1..=10;

    /// A trial may go on until this multiple of its policy's finishing time.
    OVERTIME: f64 = 1.08, Factor in 1..=2;

    /// Extra energy for each capture, because the contract rounds down the damage of every attack.
    DAMAGE_ROUNDING: f64 = 40.0, Thousandths in 0..=1000;

    /// If no planet can be abandoned to make room for junk, the move waits at least this long before it tries
    /// again.
    JUNK_RETRY_TURNS: f64 = 6.0, Turns in 1..=50;

    /// The move also waits for at least this share of the time that has passed.
    JUNK_RETRY_SHARE: f64 = 0.0625, Share in 0..=0.5;

    /// No planet waits for more than this share of its energy cap, because growth slows down near the cap.
    NEARLY_FULL: f64 = 0.97, Share in 0.8..=0.99;

    /// A move in a series is worth its turn only if this share of the sender's cap arrives.
    MIN_ARRIVING_SHARE: f64 = 0.005, Share in 0.001..=0.1;

    /// Under linear rules, the amount to send is found by halving an interval this many times.
    BISECTION_STEPS: u32 = 8, Count in 4..=30;

    // Chains and first policies.

    /// The ways in which a planet can send repeated moves. Each pair is the share of its cap at which the
    /// planet sends, and the share that it keeps.
    WAVES: [(f64, f64); 5] = [(0.5, 0.02), (0.7, 0.02), (0.87, 0.02), (NEARLY_FULL, 0.02), (0.8, 0.25)], Share in 0..=0.99;

    /// The most moves that one planet of a chain sends to the next.
    MAX_WAVES: f64 = 1000.0, Count in 10..=10_000;

    /// Chains are compared by the time at which their last planet holds this share of its cap.
    READY_SHARE: f64 = 0.5, Share in 0.1..=0.97;

    /// How many asteroid fields supply silver to a planet that buys range in order to attack from afar.
    FIELDS_PER_BASE: usize = 2, Count in 1..=10;

    /// The greatest distance over which an asteroid field supplies silver.
    FIELD_RANGES: f64 = 3.0, Ranges in 1..=4.33;

    /// The `send_share` of a planet that attacks from afar.
    BASE_SEND_SHARE: f64 = 0.9, Share in 0.05..=1.5;

    /// The `capture_surplus` of a planet on a chain to a target.
    CHAIN_CAPTURE_SURPLUS: f64 = 1.0, Share in 0.002..=2;

    /// The `capture_surplus` of a planet on a chain to an asteroid field.
    FIELD_CAPTURE_SURPLUS: f64 = 0.3, Share in 0.002..=2;

    /// A new participant's `attack_share`.
    FIRST_ATTACK_SHARE: f64 = 0.6, Share in 0.05..=1.5;

    /// A new participant's `capture_surplus`.
    FIRST_CAPTURE_SURPLUS: f64 = 0.15, Share in 0.002..=2;

    /// A new participant's `attack_keep_share`.
    FIRST_ATTACK_KEEP_SHARE: f64 = 0.1, Share in 0..=0.8;

    /// A new participant's `send_share`.
    FIRST_SEND_SHARE: f64 = 0.8, Share in 0.05..=1.5;

    /// A new participant's `keep_share`.
    FIRST_KEEP_SHARE: f64 = 0.2, Share in 0..=0.8;

    /// A new participant's `saving_time`.
    FIRST_SAVING_TIME: f64 = 0.3, Factor in 0.01..=20;

    /// The share of its cap that a planet is assumed to send, when the loss on the way to a receiver is
    /// estimated.
    TYPICAL_FEED_SHARE: f64 = 0.7, Share in 0.1..=1;

    /// One of the player's planets joins a first policy only if this share of its energy would reach a target.
    LEAST_FEEDER_SHARE: f64 = 0.02, Share in 0..=0.5;

    /// The finishing times that are tried for a first policy that does not win without one.
    FIRST_FINISHES: [f64; 10] = [60.0, 150.0, 300.0, 600.0, 1200.0, 2500.0, 5000.0, 1e4, 3e4, 1e5], Seconds in 1..=1e6;

    // Simulated annealing. Costs are logarithms of seconds, so a difference in cost is a share of the plan's
    // time.

    /// The temperature at the start of the search.
    FIRST_TEMPERATURE: f64 = 0.000_4, Share in 0.0001..=0.1;

    /// The temperature at the end of the search.
    LAST_TEMPERATURE: f64 = 0.000_04, Share in 0.00001..=0.01;

    /// Where the search starts after the margins are widened, from 0 for the last temperature to 1 for the first.
    REPAIR_HEAT: f64 = 0.3, Share in 0..=1;

    /// The cost of each step in a plan.
    COST_OF_A_STEP: f64 = 0.000_2, Share in 0..=0.01;

    /// Each step also counts as making the plan this much longer, which matters most in a short plan.
    SECONDS_FOR_A_STEP: f64 = 0.3, Seconds in 0..=10;

    /// The cost of each participant in a policy.
    COST_OF_A_PARTICIPANT: f64 = 0.000_5, Share in 0..=0.01;

    /// The price, at first, of delivering too little energy to the targets. The price multiplies the
    /// logarithm of the share that was delivered.
    FIRST_SHORTFALL_PRICE: f64 = 0.5, Factor in 0.02..=4;

    /// The lowest that this price can fall.
    MIN_SHORTFALL_PRICE: f64 = 0.02, Factor in 0.001..=0.5;

    /// The highest that this price can rise.
    MAX_SHORTFALL_PRICE: f64 = 4.0, Factor in 0.5..=50;

    /// The highest that this price can rise if no trial has won yet.
    DESPERATE_SHORTFALL_PRICE: f64 = 50.0, Factor in 1..=1000;

    /// After each trial, the price rises by this factor if the current policy loses, and falls by it
    /// otherwise.
    SHORTFALL_PRICE_STEP: f64 = 1.002, Factor in 1..=1.1;

    /// What spare energy at the targets is worth, as a share of that price.
    SPARE_ENERGY_PRICE: f64 = 0.5, Share in 0..=1;

    /// Energy beyond this multiple of what the targets need is worth nothing.
    MAX_DELIVERED: f64 = 1.5, Factor in 1..=5;

    /// An annealer ends its round early after this many trials without improvement, for each participant of
    /// its best policy.
    FRUITLESS_TRIES: usize = 1000, Count in 10..=100_000;

    /// Progress is reported after about this much work, because most trials take only microseconds.
    WORK_BETWEEN_REPORTS: u64 = 20_000, Work in 1000..=1e6;

    // How often each kind of change is tried. Each constant is named after the function that makes the
    // change.

    /// Changing when a planet is captured, or with how much energy.
    ADJUST_CAPTURE_WEIGHT: u32 = 16, Weight in 0..=100;

    /// Changing when one planet feeds its receiver, or how much it keeps.
    ADJUST_FEEDING_WEIGHT: u32 = 14, Weight in 0..=100;

    /// Changing those shares for all planets together.
    ADJUST_ALL_FEEDING_WEIGHT: u32 = 2, Weight in 0..=100;

    /// Changing the finishing time.
    ADJUST_FINISH_WEIGHT: u32 = 6, Weight in 0..=100;

    /// Adding a planet that feeds another.
    ADD_FEEDER_WEIGHT: u32 = 14, Weight in 0..=100;

    /// Adding a planet between a sender and its receiver.
    ADD_RELAY_WEIGHT: u32 = 4, Weight in 0..=100;

    /// Adding an asteroid field, and upgrades for its silver to buy.
    ADD_FIELD_WEIGHT: u32 = 5, Weight in 0..=100;

    /// Removing a participant.
    REMOVE_WEIGHT: u32 = 7, Weight in 0..=100;

    /// Replacing a participant with a planet near it.
    MOVE_TO_NEIGHBOUR_WEIGHT: u32 = 7, Weight in 0..=100;

    /// Changing which planet captures a participant.
    CHANGE_ATTACKER_WEIGHT: u32 = 7, Weight in 0..=100;

    /// Changing which planet a participant feeds.
    CHANGE_RECEIVER_WEIGHT: u32 = 8, Weight in 0..=100;

    /// Changing when a participant is abandoned.
    CHANGE_ABANDONING_WEIGHT: u32 = 5, Weight in 0..=100;

    /// Adding, removing or exchanging an upgrade.
    CHANGE_UPGRADES_WEIGHT: u32 = 5, Weight in 0..=100;

    // Choosing planets for a change.

    /// The most participants in a policy.
    MAX_PARTICIPANTS: usize = 64, Count in 8..=500;

    /// A new participant's level differs from that of an existing participant by one of these, picked at
    /// random.
    LEVEL_CHANGES: [i8; 9] = [-1, -1, 0, 0, 0, 0, 1, 1, 2], Level in -3..=3;

    /// A new participant is the nearest unused planet, after up to this many have been skipped at random.
    MAX_SKIPPED_NEIGHBOURS: f64 = 8.0, Count in 0..=50;

    /// When an attacker or a receiver is chosen, each merit is multiplied by a random share to this power.
    CHOICE_NOISE_EXPONENT: i32 = 2, Exponent in 0..=8;

    /// The share of its cap that a planet is assumed to send, when attackers are compared.
    TYPICAL_ATTACK_SHARE: f64 = 0.8, Share in 0.1..=1;

    /// The share of its cap that a captured planet is assumed to need, when attackers are compared.
    TYPICAL_CAPTURE_SURPLUS: f64 = 0.2, Share in 0..=1;

    /// The least `capture_surplus` of a participant that a change adds.
    MIN_ADDED_SURPLUS: f64 = 0.03, Share in 0.002..=2;

    /// The most that is added to that surplus at random.
    ADDED_SURPLUS_SPREAD: f64 = 0.5, Share in 0..=2;

    /// The least `attack_share` of a participant that a change adds.
    MIN_ADDED_ATTACK_SHARE: f64 = 0.3, Share in 0.05..=1;

    /// The most that is added to that share at random.
    ADDED_ATTACK_SHARE_SPREAD: f64 = 0.5, Share in 0..=1;

    /// The chance that a new feeder is picked near a target, and not near a random participant.
    FEEDER_NEAR_TARGET_CHANCE: f64 = 0.25, Chance in 0..=1;

    /// A relay's greatest distance from the sender and from the receiver, as a multiple of the distance
    /// between those two.
    MAX_RELAY_DISTANCE: f64 = 1.1, Factor in 0.5..=2;

    /// The most upgrade ranks that are added together with an asteroid field.
    MAX_RANKS_PER_FIELD: i32 = 3, Count in 1..=5;

    /// The chance that a new upgrade is for range, and not for speed.
    RANGE_UPGRADE_CHANCE: f64 = 0.7, Chance in 0..=1;

    /// The chance that a change of upgrades begins by removing an upgrade.
    REMOVE_UPGRADE_CHANCE: f64 = 0.6, Chance in 0..=1;

    /// The chance that no upgrade is then added in its place.
    NO_REPLACEMENT_CHANCE: f64 = 0.5, Chance in 0..=1;

    /// How many times a planet feeds before it is abandoned, picked at random. The largest count means that
    /// the planet feeds to the end.
    FEED_COUNTS: [u8; 8] = [0, 0, 1, 2, 3, u8::MAX, u8::MAX, u8::MAX], Count in 0..=255;

    // Changing a participant's numbers.

    /// How often a change to a capture alters `attack_share`, `capture_surplus`, `attack_keep_share` and
    /// `capture_order`.
    CAPTURE_CHANGE_WEIGHTS: [i32; 4] = [3, 2, 1, 1], Weight in 0..=100;

    /// How often a change to feeding alters `send_share`, `keep_share`, `saving_time` and `turns_early`.
    FEEDING_CHANGE_WEIGHTS: [i32; 4] = [3, 1, 1, 1], Weight in 0..=100;

    /// The largest change to a `send_share` or an `attack_share`.
    SEND_SHARE_STEP: f64 = 0.4, Share in 0.01..=1;

    /// The least `send_share` or `attack_share`.
    MIN_SEND_SHARE: f64 = 0.05, Share in 0.01..=0.5;

    /// The greatest `send_share` or `attack_share`. Arrivals can fill a planet beyond its cap.
    MAX_SEND_SHARE: f64 = 1.5, Share in 0.5..=3;

    /// The largest change to a `keep_share` or an `attack_keep_share`.
    KEEP_SHARE_STEP: f64 = 0.3, Share in 0.01..=1;

    /// The greatest `keep_share` or `attack_keep_share`.
    MAX_KEEP_SHARE: f64 = 0.8, Share in 0.1..=0.97;

    /// The largest change to every participant's `send_share` and `keep_share` together.
    ALL_SHARES_STEP: f64 = 0.1, Share in 0.01..=0.5;

    /// The largest change to a `capture_surplus`.
    SURPLUS_STEP: f64 = 2.5, Logarithm in 0.1..=10;

    /// The least `capture_surplus`.
    MIN_SURPLUS: f64 = 0.002, Share in 0.0001..=0.1;

    /// The greatest `capture_surplus`.
    MAX_SURPLUS: f64 = 2.0, Share in 0.5..=5;

    /// The largest change to a `saving_time`.
    SAVING_TIME_STEP: f64 = 3.0, Logarithm in 0.1..=10;

    /// The least `saving_time`.
    MIN_SAVING_TIME: f64 = 0.01, Factor in 0.001..=0.3;

    /// The greatest `saving_time`.
    MAX_SAVING_TIME: f64 = 20.0, Factor in 1..=100;

    /// The largest change to `turns_early`.
    TURNS_EARLY_STEP: f64 = 10.0, Turns in 1..=100;

    /// The chance that a change to the finishing time starts from the time of the current trial, if that is
    /// sooner.
    FINISH_FROM_TRIAL_CHANCE: f64 = 0.5, Chance in 0..=1;

    /// The chance that a change to the finishing time is a large change.
    LARGE_FINISH_STEP_CHANCE: f64 = 0.3, Chance in 0..=1;

    /// The limit of a large change to the finishing time.
    LARGE_FINISH_STEP: f64 = 0.3, Logarithm in 0.05..=1;

    /// The limit of a small change to the finishing time.
    SMALL_FINISH_STEP: f64 = 0.04, Logarithm in 0.001..=0.2;

    // Tidying the best plan.

    /// How many of a plan's last steps are tested for being needless. The work grows with the square of this
    /// number.
    MAX_STEPS_TIDIED: usize = 600, Count in 0..=20_000;
}
