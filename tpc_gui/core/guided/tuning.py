"""The guided method's fitted numbers. `benchmarks/tune.py` searches for better ones."""

from dataclasses import dataclass


@dataclass
class Tuning:
    """All are positive. Sizes, limits and guards against rounding stay beside their use."""

    # From scores to chances.
    least_sharpness: float = 6.7
    """Log-odds per unit of score..."""
    sharpness_growth: float = 4.4
    """...or this many for each unit of log r, if that is more."""
    chance_floor: float = 0.05
    """The chance that the features say nothing of a row's group."""
    share_weight: float = 0.4
    """A row's log-odds of being rightly placed, per unit of those of its largest share."""

    # The kernel.
    intercept: float = 0.3
    """The constant feature of Φ."""
    first_ridge: float = 0.1
    low_ridge: float = 0.03
    high_ridge: float = 0.4
    """The three values of σ² that are weighed against each other."""
    first_kernel_prior: float = 0.7
    """Log-odds for the kernel that the method starts with."""
    temperature: float = 2.0
    """Divides the log-likelihoods: a sample of hard rows overstates the case for any one kernel."""
    least_kernel_share: float = 0.06
    spectral_shift: float = 0.01
    """A graph's eigenvector has the gain 1/(1 + shift − λ)."""
    explained_floor: float = 0.05
    """The weight of a column that the others do not explain."""
    telling_floor: float = 0.02
    """The weight of a column that tells no groups apart, as a share of the mean weight."""
    whitened_share: float = 0.3
    """The weight of the whitened view, beside the 1 of all the others."""
    whitening_floor: float = 0.2
    """Added to the variances within the groups, as a share of their mean."""
    own_columns: float = 0.25
    """In a network, the weight of a row's own columns against those of the rows around it."""
    first_refit: float = 13
    """The number of replies at which the kernel is first learned."""
    refit_growth: float = 1.4
    """Learning the kernel is the one slow step, so it comes ever more rarely."""

    # The prior on a row's being in a group of its own.
    novelty_memory: float = 8
    """How many of the latest members speak for the rate ν of new groups, at least."""
    concentration: float = 7
    """ν is at most that of a Chinese restaurant process with this concentration."""
    many_groups: float = 35
    """Past this many groups, finding them all is expected to take longer."""
    age_scale: float = 60
    """With this many later members, the odds that a row is alone fall by a factor of e..."""
    most_age: float = 3
    """...so many times at most."""
    resemblance_weight: float = 4.0
    """Log-odds against being alone, per unit of a row's best score..."""
    least_resemblance: float = 0.1
    neutral_resemblance: float = 0.3
    most_resemblance: float = 0.6
    """...which is kept within these limits and measured from the middle one."""
    remote_variance: float = 15
    """A member is remote past this multiple of the median variance of the left-out scores."""

    # The likelihood of the answers.
    prior_errors: float = 0.3
    prior_answers: float = 10
    """The error rate starts as if so many of so many answers had been wrong."""
    errors_per_violation: float = 2
    """About half of the wrong answers go unnoticed."""
    most_error_rate: float = 0.1
    pick_weight: float = 1.3
    """What a pick is worth in answers: its mistakes are spread over several choices."""
    passed_over_weight: float = 0.5
    """The same for a group that stood before the one picked, and may have been overlooked."""
    merge_log_odds: float = 4.0
    """What a merge takes: one must-link from a person who has hardly erred, else two."""
    established_size: float = 3
    """From this many members to a group, the result prefers a known group to a lone member."""

    # The questions.
    sure_chance: float = 0.7
    """A member is asked about until one group is this likely..."""
    least_chance: float = 0.2
    """...or until none is even this likely: trying every group would take r²/2 answers."""
    least_chance_alone: float = 0.04
    """The limit falls to this for a lone member that takes many rows with it..."""
    reach_scale: float = 0.1
    """...in proportion to the pairs of groups for each answer, over the rows that it takes."""
    least_chance_remote: float = 0.01
    least_confusion: float = 0.4
    """Two groups are compared when the log-odds that they are one pass this..."""
    confusion_crowding: float = 3
    """...times this for each pair of groups per answer."""
    tally_weight: float = 0.7
    most_tally_weight: float = 2.5
    """An answer between two groups counts for this share of its log-odds there, up to a limit."""
    neighbour_rate: float = 0.7
    """Each group has met this × answers²/r³ of its nearest."""
    surprising_gap: float = 0.65
    """A pick is a surprise if the row's score for another group is higher by this much."""
    spot_check_rate: float = 0.04
    spot_checks_per_slip: float = 3
    """So many surprises are asked again for each reply, and for each one that was overruled."""
    calm_rows: float = 8
    """After so many fresh rows with no surprise, groups that were parted long ago meet again."""
    members_before_probes: float = 4
    first_probe: float = 20
    """Rows are drawn at random once there are so many members to a group, and in all..."""
    probe_rate: float = 0.15
    """...and then this share of the further rows are, if all are where they were foretold."""
    probe_skill: float = 0.4
    """Probing goes on while they are foretold less than this far from chance to perfection."""
    junk_weight: float = 150
    """How strongly a fresh row is avoided for resembling rows that were turned down."""
    margin_power: float = 6
    """How strongly a fresh row is preferred for lying near a border."""

    # The extension.
    members_per_group: float = 2.5
    """With fewer members to a group than this, more groups are probably still to be found."""
    covered_score: float = 0.22
    """A row with a score this high resembles a group."""
    uncovered_share: float = 0.1
    """Groups are guessed until no more than this share of the rows resembles none..."""
    least_guess_share: float = 0.02
    """...and each must take in this share."""
    pool_weight: float = 200
    """All the pool's guessed groups together weigh as much as this many rows with σ² = 1."""
    pool_sharpness: float = 15
    """Log-odds per unit of score, in those guesses."""
    balance: float = 0.75
    """The log-odds by which a guess leans away from a large cluster, per unit of its log share."""

    # Loose pairs.
    cost_of_given_pair: float = 0.1
    """Log-odds against a start for each pair that it was made from, and so cannot foretell."""
    count_prior: float = 3
    """Log-odds against another number of clusters, per unit of its log ratio to the usual one."""
    loose_error_rate: float = 0.02
    loose_sharpness: float = 4
    """Log-odds per unit of score while fitting. It is low, so that far rows still feel a pull."""
    pool_weight_against_pairs: float = 30
    loose_penalty: float = 0.3
    """These two say how firmly the start holds against the pairs."""


TUNING = Tuning()
