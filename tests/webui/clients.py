"""The test collection's files, and clients of the application."""

from bs4 import BeautifulSoup
from flask.testing import FlaskClient

from webui.app import create_app

MARKUP = '<img src=x onerror="alert(1)">'
FILES = {
    "paris.txt": "By train to Paris\n\nThe train from Berlin reaches Paris in the morning. Paris has many museums.",
    "loan.txt": "Money for a bakery\n\nThe bakery raised capital from investors, and a loan from a bank, to buy ovens.",
    "garage.txt": "In the garage\n\nThe mechanic repaired the automobile, and then sent its engine to Tokyo by train.",
    "owl.txt": "The owl\n\nAn owl hunts mice in the meadow. The owl feeds each mouse to its chicks.",
    f"{MARKUP}.txt": f"😀 A zebra wrote {MARKUP} and </script> and ]]> to another zebra.",
    "formula.html": "<title>=SUM(1;2) café</title><script>alert(1)</script><p>A giraffe keeps the accounts.</p>",
    "long.txt": "A long walk\n\n" + "The road goes on over the hill.\n" * 2500 + "At last there was a lighthouse.",
    "broken.pdf": b"%PDF-1.7\nnothing more",
}


class Client(FlaskClient):
    def json(self, path, **parameters):
        response = self.get(path, query_string=parameters or None)
        assert response.status_code == 200, response.text
        return response.json

    def page(self, path, status=200, **parameters):
        response = self.get(path, query_string=parameters or None, headers={"Accept": "text/html"})
        assert response.status_code == status, response.text
        return BeautifulSoup(response.text, "lxml")

    def found(self, query):
        """The file names of the documents that match."""
        return sorted(hit["uri"].rpartition("/")[2] for hit in self.json("/api/search", q=query, limit=100)["hits"])

    def id_of(self, query):
        [hit] = (each for each in self.json("/api/search", q=query)["hits"] if not each["closest"])
        return hit["id"]

    def holding(self, token):
        """Another client of the same application, with that token or with none."""
        client = self.application.test_client()
        if token:
            client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {token}"
        return client


def client_of(collection):
    app = create_app(collection)
    app.test_client_class = Client
    return app.test_client().holding(app.extensions["tokens"].owner)
