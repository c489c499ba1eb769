"""The ordered scales that questionnaires use, in words.

A ladder is written from its lowest rung. "." parts the ladders, ";" the rungs, and "|" the names of
one rung, the usual one first. A rung marked "?" counts only in a column that uses it.
"""

from typing import NamedTuple


class Language(NamedTuple):
    """How it says the utmost, a strong and a mild degree of "_", and "neither _ nor _"."""

    utmost: str
    strong: str
    mild: str
    middle: str
    opposites: str
    """Each is "low; high", and may go on to name the middle."""
    ladders: str = ""
    plain: str = "_"


LANGUAGES = (
    Language(
        "extremely _|completely _|totally _|entirely _|very strongly _|_ completely|_ totally",
        "very _|strongly _|_ strongly|highly _|definitely _|_ a lot|much _|far _",
        "somewhat _|slightly _|_ somewhat|_ slightly|tend to _|rather _|fairly _|mildly _|a bit _|"
        "partly _|partially _|_ a little|a little _|moderately _|mostly _|quite _",
        "neutral|neither _ nor _|neither _ or _|neither|undecided|uncertain|indifferent|mixed",
        """disagree; agree. dissatisfied|unsatisfied|not satisfied; satisfied. unlikely; likely.
        unimportant|not important; important. unhappy; happy. difficult|hard; easy.
        uncomfortable; comfortable. negative; positive. oppose; support|favour|favor.
        disapprove; approve. dislike; like. unhelpful; helpful. ineffective; effective.
        unfavourable|unfavorable; favourable|favorable. unsafe; safe. unclear; clear.
        inappropriate; appropriate. unacceptable; acceptable. false|untrue; true.
        inaccurate; accurate. worse; better; about the same|the same|same|no change.
        bad|poor; good; fair|average|ok|okay. low; high; medium|moderate|average|middle|mid|med""",
        """never; ?almost never|hardly ever|very rarely; rarely|seldom; ?occasionally;
            sometimes|some of the time; ?about half the time; often|frequently;
            ?usually|most of the time; ?very often|very frequently; ?almost always;
            always|all the time|all of the time.
        never; ?rarely|less often; ?yearly|once a year|annually; ?a few times a year;
            ?less than once a month|less than monthly; monthly|once a month;
            ?a few times a month|several times a month|2-3 times a month; ?less than once a week;
            weekly|once a week; ?a few times a week|several times a week|2-3 times a week;
            ?4-6 times a week|most days|almost every day|almost daily;
            daily|every day|once a day; ?several times a day.
        not at all; several days; more than half the days; nearly every day.
        ?terrible|awful; ?very poor|very bad; poor|bad; ?below average; fair; ?average;
            ?satisfactory|adequate|acceptable|ok|okay; ?above average; good; very good|great;
            excellent; ?outstanding.
        definitely not|definitely no; probably not|probably no; might or might not|maybe|possibly;
            probably|probably yes; ?very probably; definitely|definitely yes.
        not at all|none at all; ?very little|not much; a little|slightly|a little bit;
            moderately|a moderate amount; ?quite a bit|quite a lot; a lot|very much|very;
            extremely|a great deal.
        not at all; ?very little; ?a little|slightly|a little bit; somewhat; ?moderately;
            ?quite a bit|quite a lot; very much|a lot|very|to a great extent; ?extremely.
        ?none|absent; ?minimal; mild; moderate; severe; ?very severe|extreme.
        ?none; low; medium|moderate; high; ?very high; ?critical|urgent.
        ?very small|extra small; small; medium; large; ?very large|extra large.
        ?novice; beginner; intermediate; advanced; ?expert""",
    ),
    Language(
        "äußerst _|extrem _|völlig _|vollkommen _",
        "sehr _",
        "eher _|etwas _|ziemlich _|teilweise _",
        "neutral|teils teils|weder noch|weder _ noch _|unentschieden|mittel|mittelmäßig",
        """unzufrieden|nicht zufrieden; zufrieden. unwahrscheinlich; wahrscheinlich.
        unwichtig|nicht wichtig; wichtig. schlecht; gut. niedrig|gering; hoch.
        schwierig|schwer; einfach|leicht. negativ; positiv""",
        """nie|niemals; ?fast nie|sehr selten; selten; manchmal|gelegentlich; oft|häufig; ?meistens;
            ?sehr oft|sehr häufig; ?fast immer; immer.
        nie; ?seltener|selten; ?jährlich; monatlich; wöchentlich; täglich.
        ?ungenügend; mangelhaft; ausreichend; befriedigend; gut; sehr gut; ?ausgezeichnet""",
    ),
    Language(
        "stimme voll und ganz _|stimme gar _|stimme ganz und gar _|"
        "stimme voll _|stimme völlig _|stimme vollkommen _",
        "stimme stark _|stimme sehr _",
        "stimme eher _|stimme teilweise _",
        "teils teils|neutral|weder noch|unentschieden|stimme weder _ noch _",
        "nicht zu; zu",
        plain="stimme _",
    ),
    Language(
        "trifft voll und ganz _|trifft gar _|trifft voll _|trifft völlig _",
        "trifft sehr _|trifft stark _",
        "trifft eher _",
        "teils teils|neutral|weder noch|trifft teilweise zu",
        "nicht zu; zu",
        plain="trifft _",
    ),
    Language(
        "tout à fait _|totalement _|complètement _|extrêmement _",
        "très _|fortement _",
        "plutôt _|assez _|un peu _",
        "neutre|ni _ ni _|moyen|moyenne|indifférent",
        """pas d'accord|en désaccord; d'accord|en accord. improbable; probable.
        insatisfait|pas satisfait; satisfait. mauvais; bon|bonne|bien.
        faible|bas; élevé|haut. difficile; facile""",
        """jamais; ?presque jamais; rarement; parfois|quelquefois|de temps en temps; souvent;
            ?très souvent; ?presque toujours; toujours.
        ?très mauvais; mauvais|médiocre; moyen|passable; bon|bien; très bon|très bien; excellent""",
    ),
    Language(
        "totalmente _|completamente _|extremadamente _",
        "muy _",
        "algo _|un poco _|bastante _|parcialmente _",
        "neutral|neutro|ni _ ni _|indiferente|indeciso|regular|medio",
        """en desacuerdo; de acuerdo. insatisfecho; satisfecho. improbable; probable.
        malo; bueno. bajo; alto. difícil; fácil""",
        """nunca; ?casi nunca; rara vez|raramente|pocas veces; a veces|algunas veces|ocasionalmente;
            a menudo|frecuentemente|con frecuencia; ?muy a menudo|muy frecuentemente;
            ?casi siempre; siempre.
        ?muy malo|pésimo; malo; regular; bueno; muy bueno; excelente.
        nada; poco; ?algo; bastante; mucho""",
    ),
    Language(
        "_ totalmente|_ plenamente|_ completamente|extremamente _|totalmente _",
        "muito _|_ fortemente|_ muito",
        "_ parcialmente|_ em parte|um pouco _|parcialmente _",
        "neutro|nem _ nem _|não _ nem _|indiferente|indeciso|regular|médio",
        """discordo; concordo. insatisfeito; satisfeito. improvável; provável.
        ruim|mau; bom|boa. baixo; alto""",
        """nunca; ?quase nunca; raramente; às vezes|ocasionalmente; frequentemente|muitas vezes;
            ?quase sempre; sempre.
        ?péssimo; ruim|mau; regular|razoável; bom; ?muito bom; excelente|ótimo""",
    ),
    Language(
        "completamente _|totalmente _|del tutto _|estremamente _|assolutamente _",
        "molto _|fortemente _",
        "abbastanza _|piuttosto _|parzialmente _",
        "neutrale|neutro|né _ né _|indifferente|incerto|medio",
        """in disaccordo; d'accordo. insoddisfatto; soddisfatto. improbabile; probabile.
        basso; alto""",
        """mai; ?quasi mai; raramente; a volte|qualche volta|talvolta; spesso; ?molto spesso;
            ?quasi sempre; sempre.
        ?pessimo; scarso|insufficiente; sufficiente; ?discreto; buono; ottimo; ?eccellente.
        per niente|per nulla; poco; abbastanza; molto; ?moltissimo""",
    ),
    Language(
        "helemaal _|volledig _|uiterst _|geheel _",
        "zeer _|heel _|erg _|sterk _",
        "enigszins _|een beetje _|eerder _|redelijk _",
        "neutraal|niet _ niet _|noch _ noch _|gemiddeld",
        """mee oneens|oneens|niet mee eens; mee eens|eens. ontevreden; tevreden.
        onwaarschijnlijk; waarschijnlijk. onbelangrijk; belangrijk. slecht; goed. laag; hoog""",
        """nooit; ?bijna nooit; zelden; soms; ?regelmatig; vaak; ?meestal; ?bijna altijd; altijd.
        ?zeer slecht; slecht; matig; ?voldoende|redelijk; goed; ?zeer goed; uitstekend""",
    ),
    Language(
        "полностью _|совершенно _|абсолютно _|совсем _",
        "очень _",
        "скорее _|частично _",
        "нейтрально|ни _ ни _|средне",
        "не согласен|не согласна; согласен|согласна. недоволен; доволен. плохо; хорошо",
        "никогда; редко; иногда; часто; всегда",
    ),
    Language(
        "完全_",
        "非常_|很_",
        "比较_|有点_",
        "一般|中立",
        "不同意; 同意. 不满意; 满意. 不重要; 重要",
        "从不; 很少; ?偶尔; 有时; 经常; 总是",
    ),
)

# Ladders that climb from none of any quality "_", such as "useful".
DEGREES = (
    "not at all _|not _ at all; ?not _; ?not very _|not so _|not too _; ?slightly _|a little _;"
    "?somewhat _; ?moderately _; ?fairly _|quite _; ?_; very _; ?extremely _|completely _",
    "überhaupt nicht _|gar nicht _; ?nicht _; ?wenig _|weniger _|kaum _|eher nicht _; ?etwas _;"
    "?mäßig _|mittelmäßig _; ?eher _|ziemlich _; ?_; sehr _; ?äußerst _",
    "pas du tout _; ?pas _; ?peu _|plutôt pas _|pas très _; ?moyennement _; ?assez _|plutôt _; ?_;"
    "très _; ?tout à fait _|extrêmement _",
    "nada _; poco _; ?algo _; ?moderadamente _; ?_; ?bastante _; muy _; ?extremadamente _",
    "nada _; pouco _; ?moderadamente _; ?_; muito _; ?extremamente _",
    "per niente _|per nulla _; poco _; ?abbastanza _; ?_; molto _; ?estremamente _",
)
IDIOMS = {
    "extremely not ": "not at all ",
    "voll und ganz nicht ": "überhaupt nicht ",
    "äußerst nicht ": "überhaupt nicht ",
    "tout à fait pas ": "pas du tout ",
}
"""What people say in place of the utmost degree of a denial."""
VERBS = ("agree", "support", "approve", "like")
"""One agrees strongly, but is very satisfied."""
