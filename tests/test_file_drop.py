import pytest
from streamlit.proto.Common_pb2 import FileURLs
from streamlit.runtime.uploaded_file_manager import DeletedFile, UploadedFile, UploadedFileRec

from tsviz.ui import file_drop


@pytest.mark.parametrize("several", [False, True])
def test_a_file_that_was_already_handed_over_is_passed_by(several, monkeypatch):
    fresh = UploadedFile(UploadedFileRec("new", "a.csv", "text/csv", b"1,2"), FileURLs())
    monkeypatch.setattr(
        file_drop.st, "session_state", {"drop": [DeletedFile("old"), fresh] if several else DeletedFile("old")}
    )
    assert file_drop._uploads("drop") == [fresh] * several
