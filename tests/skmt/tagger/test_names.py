"""Entity linking: the paper's scenarios, short names, and what must not be linked."""

import pytest

from ontology.store.loading import open_ontology
from ontology.vocabularies.adding import add_vocabulary
from skmt.tagger.annotation import Text
from skmt.tagger.subjects.tagger import CollectionTagger
from tests.skmt.tagger.conftest import links_of


@pytest.mark.parametrize(
    ("concept", "text", "phrases"),
    [
        ("wiki:Barack_Obama", "President Obama spoke in Chicago.", ["Obama"]),
        ("wiki:Barack_Obama", "It was signed by Barack H. Obama.", ["Barack H. Obama"]),
        ("wiki:Apple_Inc.", "Apple said that its profit rose after strong iPhone sales.", ["Apple"]),
        ("wiki:Apple_Inc.", "I sold my shares in Apple and ate an apple.", ["Apple"]),
        ("wiki:Apple_Inc.", "Apple trees bear fruit in autumn. Peel the apples.", []),
        ("wiki:Apple_Inc.", "Apple sells phones. I ate an apple.", ["Apple"]),
        ("wn:apple.n.01", "Apple sells phones. I ate an apple.", ["apple"]),
        ("wn:apple.n.01", "She ate an apple and a pear at the Apple event.", ["apple"]),
        ("wn:racer.n.01", "Michael Schumacher won in Monaco.", ["Michael Schumacher"]),
        ("wn:capital.n.03", "Talks in Paris ended.\nTOKYO, March 3 - Shares fell.", ["Paris", "TOKYO"]),
        ("wn:capital.n.03", "we flew from paris to london", ["paris", "london"]),
        ("wn:location.n.01", "we drink java and eat turkey in paris", ["paris"]),
        ("wn:location.n.01", "The Paris Club agreed to delay the payments.", []),
        ("wn:country.n.02", "U.S. AND JAPAN FAIL TO AGREE", ["U.S.", "JAPAN"]),
        ("wn:company.n.01", "Siemens sells trains, and Microsoft Corp does not.", ["Siemens", "Microsoft Corp"]),
        ("wn:river.n.01", "The Amazon flows through the rainforest of Brazil.", ["Amazon"]),
        ("wn:programming_language.n.01", "I write code in Python, but a python bit me.", ["Python"]),
        (
            "wn:animal.n.01",
            "The jaguar sleeps. She drives a Jaguar and cheers for the Huskies.",
            ["jaguar"],
        ),
    ],
)
def test_what_is_found(found_by, concept, text, phrases):
    assert found_by(concept, text) == phrases


@pytest.mark.parametrize(
    ("text", "full", "short"),
    [
        ("Michael Schumacher won again. Mr. Schumacher thanked his team.", "Michael Schumacher", "Schumacher"),
        ("BLAIR RESIGNS\n\nTony Blair has left office.", "Tony Blair", "BLAIR"),
        ("George Washington was a farmer. Washington died in 1799.", "George Washington", "Washington"),
        ("The World Health Organization (WHO) met. WHO officials agreed.", "World Health Organization", "WHO"),
        ("Zinedine Yazid Zidane played football. Zidane scored.", "Zinedine Yazid Zidane", "Zidane"),
        ("Caterpillar Inc owns Caterpillar Zorbex. It is Caterpillar's loss.", "Caterpillar Inc", "Caterpillar"),
        ("We sell palm oil (PO) abroad. Demand for PO is rising.", "palm oil", "PO"),
    ],
)
def test_a_short_name_means_what_the_full_one_does(meanings, text, full, short):
    assert meanings(text)[short] == meanings(text)[full]


@pytest.mark.parametrize(
    ("text", "name", "label"),
    [
        ("Serena and Venus won the doubles title at the tennis tournament.", "Serena", "Serena Williams"),
        ("Marie and Pierre discovered radium.", "Pierre", "Pierre Curie"),
        ("Armstrong played the trumpet and sang with Ella.", "Armstrong", "Louis Armstrong"),
        ("Armstrong and Aldrin walked on the lunar surface.", "Armstrong", "Neil Armstrong"),
        ("Siemens makes trains.", "Siemens", "Siemens"),
        ("Goldman Sachs and Co advised the board.", "Goldman Sachs and Co", "Goldman Sachs"),
        ("Procter and Gamble Co raised prices.", "Procter and Gamble Co", "Procter & Gamble"),
        ("General Motors Corp raised prices.", "General Motors Corp", "General Motors"),
        ("The Miami Dolphins lost. The Dolphins fired their coach.", "Dolphins", "Miami Dolphins"),
        ("The plant in Tampa, Fla. was sold.", "Fla.", "Florida"),
        ("It is based in New Holland, Pa., and employs fifty.", "Pa", "Pennsylvania"),
        ("Compaq Computer Corp raised prices.", "Compaq Computer Corp", "Compaq"),
        ("The Transportation Department agreed.", "Transportation Department", "Department of Transportation"),
        (
            "The International Coffee Organisation met.",
            "International Coffee Organisation",
            "International Coffee Organization",
        ),
        ("Pacific Gas & Electric raised its rates.", "Pacific Gas & Electric", "Pacific Gas and Electric Company"),
        ("The California Senate met. California has no power, and California is in debt.", "California", "California"),
        ("She won an Academy Award.", "Academy Award", "Academy Award"),
    ],
)
def test_a_name_in_another_form_is_linked(tagger, meanings, text, name, label):
    assert tagger.ontology.label(tagger.ontology.find(meanings(text)[name])) == label


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Kaiser Aluminum and Chemical Corp said it would close.", ["Kaiser Aluminum and Chemical Corp"]),
        ("It hired Samuel Montagu and Co Ltd last year.", ["Samuel Montagu and Co Ltd"]),
        ("Pope and Talbot Inc said it would close.", ["Pope and Talbot Inc"]),
        ("Southern California Edison said it would sell its power lines.", ["Southern California Edison"]),
        ("Texaco Inc and Pennzoil Co settled.", ["Texaco Inc", "Pennzoil Co"]),
        ("Asher Edelman and Dominion Textile Inc made a bid.", ["Asher Edelman", "Dominion Textile Inc"]),
    ],
)
def test_the_parts_of_a_firm_are_one_name_but_two_firms_are_not(tagger, text, names):
    assert [text[start:end] for start, end, *_ in tagger.annotate([Text(text)])[0].names.tolist()] == names


def test_a_state_is_not_the_colony_that_it_was(found_by):
    assert found_by("wn:american_state.n.01", "She moved from Pennsylvania to New Jersey.") == [
        "Pennsylvania",
        "New Jersey",
    ]


def test_a_surname_goes_with_the_nearest_full_name(tagger):
    links = links_of(tagger, "Bill Clinton spoke. Clinton left. Then Hillary Clinton spoke, and Clinton stayed.")
    bill, first, hillary, second = (concept for _, concept in links)
    assert bill == first != hillary == second


def test_a_little_known_person_is_found_in_a_text_on_the_right_subject(found_by):
    assert (
        found_by("wn:athlete.n.01", "The midfielder Steven Reid scored a goal for the football club.")[-1]
        == "Steven Reid"
    )


def test_a_body_of_another_country_is_not_the_well_known_one(tagger):
    ontology = tagger.ontology
    links = links_of(tagger, "The Supreme Court of Ruritania agreed with Siemens in Germany.")
    assert [phrase for phrase, id in links if ontology.named[ontology.find(id)]][-2:] == ["Siemens", "Germany"]
    assert "Supreme Court" not in dict(links)


def test_a_place_stays_one_beside_its_namesake(found_by):
    assert found_by("wn:location.n.01", "George Washington never lived in Washington.") == ["Washington"]


@pytest.mark.parametrize(
    "text",
    [
        "The Paris Gourmet Club agreed to delay the payments.",
        "John Smithers met Paul Reagan. Reagan said that Smithers had left.",
        "The Confederation of Irish Artists (CIA) met. The CIA has forty members.",
        "Yesterday the doors opened, and the police found the queen in a rush.",
        "NEXT WEEK WILL BRING MORE RAIN AND HARD WORK",
        "Big Banks Take That Risk As Time Runs Out",
        "Mr. Cook said that John would call.",
        "John and Paul will join the call at ten.",
        "Michelle said that George is out of the office today.",
        "The minutes were taken by Williams and approved by Brown.",
        "Mr Crosby will send the invoice.",
        "I asked Steven Reid and Ian Gibson to send the invoice by Friday.",
        "Is it the answer (A)? (AB) is not.",
    ],
)
def test_nothing_is_linked_to_a_named_thing(tagger, text):
    ontology = tagger.ontology
    assert [link for link in links_of(tagger, text) if ontology.named[ontology.find(link[1])]] == []


def test_words_of_a_name_are_not_common_nouns(meanings):
    assert meanings("Mr. Baker of Golden Eagle Copper Corp met Ann Fisher.").keys() <= {"Corp"}


def test_other_languages_get_names_but_no_english_senses(meanings):
    text = "Angela Merkel hat in Berlin das Gift und die Art der Bank mit einem Hund gesehen, also will sie fast nie."
    found = meanings(text)
    assert {"Angela Merkel", "Berlin"} <= found.keys() and found.keys().isdisjoint({"hat", "die", "will", "fast"})
    assert (found["Gift"], found["Hund"]) == ("wn:poison.n.01", "wn:dog.n.01")
    assert meanings("Habari za asubuhi rafiki yangu, leo tunakwenda sokoni kununua mango na banana kwa chakula") == {}


def test_the_user_s_vocabulary_wins_where_its_case_fits(home, tmp_path):
    file = tmp_path / "ours.csv"
    file.write_text("label,synonyms,parent\nFalcon,,product\nParis,,product\nflowmaxer,,product\nproduct,,\n")
    add_vocabulary(home, file)
    tagger = CollectionTagger(open_ontology(home))

    def ours(text):
        return [phrase for phrase, concept in links_of(tagger, text) if concept.startswith("urn:")]

    assert ours("We ship Falcon and the Paris Edition with two flowmaxers.") == ["Falcon", "Paris", "flowmaxers"]
    assert ours("A falcon caught a mouse.") == []
    assert ours("Wir haben den Flowmaxer nicht mit der Post geschickt.") == ["Flowmaxer"]


def test_a_correspondent_in_a_quoted_header_is_no_famous_namesake(found_by):
    header = "See below.\n\nTo: Teresa Wright/Sales@Acme, Michael Mann/Legal@Acme, Frank Sinatra/Sales@Acme\n\n"
    assert found_by("wn:person.n.01", f"{header}We listened to Elvis Presley all night.") == ["Elvis Presley"]
