"""The usual names of columns, in English, Japanese, Spanish, Catalan, French and German."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache

# For each field, the likeliest name first. Case, spaces and punctuation do not count.
_NAMES = {
    "text": """text body comment content message comment_body comment_text comment_content
        body_text post_text post_body post_content message_text message_body full_text text_original
        txt utterance comments post statement opinion response feedback answer argument remarks
        本文 コメント 意見 ご意見 御意見 内容 テキスト 投稿内容 投稿本文 発言 発言内容 意見内容
        コメント内容 コメント本文 ご意見内容 メッセージ 自由記述 自由意見 書き込み 投稿 回答
        comentario comentari commentaire kommentar comentarios comentaris commentaires kommentare
        texto texte""",
    "id": """id comment_id message_id reply_id utterance_id response_id statement_id tweet_id cid
        tid コメントID 投稿ID 発言ID 意見ID メッセージID""",
    # Where these repeat, they name what is commented on.
    "id or thread": "post_id submission_id",
    "number": """no number num # post_number comment_number comment_no post_no
        番号 投稿番号 コメント番号 レス番号 発言番号 意見番号
        通し番号 通番 連番 受付番号 整理番号""",
    "parent": """parent_id parent parent_comment_id parent_post_id parent_message_id comment_parent
        reply_to_id in_reply_to_id reply_to in_reply_to replies_to replying_to reply_to_comment_id
        reply_to_post_id reply_to_message_id in_reply_to_status_id in_response_to response_to
        parent_comment parent_post parent_no parent_number
        親ID 親 親コメントID 親投稿ID 親番号 親コメント 親投稿 返信先ID 返信先 返信先番号
        返信先コメントID 返信先投稿ID 返信元ID 返信元 レス先
        respuesta_a en_respuesta_a resposta_a en_resposta_a réponse_à en_réponse_à antwort_auf""",
    "thread": """thread_id thread conversation_id discussion_id topic_id proposal_id debate_id
        link_id submission_id story_id article_id video_id issue_id root_id comment_post_id post_id
        conversation thread_title
        スレッドID スレッド スレッド番号 スレッド名 スレID トピックID 議題ID""",
    # Among flat comments, these are mere categories.
    "topic": "topic discussion トピック 議題",
    "author": """author author_name author_username author_login user_name user_login user speaker
        speaker_name commenter commenter_name comment_author poster posted_by submitted_by
        created_by sender participant respondent author_display_name display_name screen_name
        nickname handle name full_name your_name from from_name by author_id user_id speaker_id
        participant_id respondent_id
        投稿者 投稿者名 発言者 発言者名 ユーザー名 ユーザ名 ユーザー ユーザ 名前 お名前 氏名
        ニックネーム ハンドルネーム 作成者 提出者 回答者 著者 投稿者ID ユーザーID ユーザID
        autor autora autoría autoria auteur autrice verfasser usuario usuari utilisateur benutzer
        benutzername participante pseudo nombre_y_apellidos nombre_completo nom_i_cognoms
        nom_et_prénom""",
    "time": """created_at timestamp datetime created_utc created created_on created_time
        created_date date_created creation_date creation_time posted_at posted posted_on
        posted_date date_posted
        post_date published_at published submitted_at submitted submitted_on submitted_date
        date_submitted submission_date comment_date sent_at sent date time received date_received
        投稿日時 日時 作成日時 発言日時 回答日時 受付日時 送信日時 登録日時 タイムスタンプ
        投稿日 日付 作成日 受付日 提出日 年月日 投稿時刻 投稿時間 時刻 時間
        fecha fecha_y_hora fecha_de_creación data_de_creació date_de_création datum erstellt_am
        marca_temporal marca_de_temps horodateur horodatage zeitstempel""",
    "title": "title subject headline post_title タイトル 件名 題名 título títol titre titel",
    "deleted": "deleted is_deleted removed is_removed deleted_at 削除 削除済み 削除フラグ",
}
# These say something only beside other signs, so they are not among the KNOWN names.
_WEAK_NAMES = {
    "response id": """response_id respondent_id submission_id answer_id id #
        id_de_respuesta id_de_la_réponse antwort_id 回答ID""",
    # The first heading of a Google form, in the languages of its interface
    "form": """timestamp タイムスタンプ marca_temporal marca_de_temps horodateur horodatage
        zeitstempel carimbo_de_data/hora informazioni_cronologiche tijdstempel sygnatura_czasowa
        отметка_времени 时间戳记 時間戳記 타임스탬프""",
    "account": """author_id user_id account_id member_id speaker_id participant_id respondent_id
        commenter_id 投稿者ID ユーザーID ユーザID id_usuario id_utilisateur benutzer_id
        user_name user_login author_username author_login screen_name handle benutzername""",
    "question": "question question_text pregunta frage 質問 設問",
}
_WEAK_NAMES["form time"] = f"""recorded_date submitted_date submit_date date_submitted answered_on
    completion_time end_date ended date_modified {_WEAK_NAMES["form"]} {_NAMES["time"]}
    fecha_de_envío date_de_soumission datum_abgeschickt start_date"""
_TEXT_HINT = re.compile(
    r"text|body|comment|content|message|opinion|feedback|response|answer|statement|remark|suggest|"
    r"comentari|kommentar|opini[oó]|mensaje|missatge|aportaci|sugerenci|observaci|contribution|"
    r"remarque|beitrag|anmerkung|meinung|stellungnahme|"
    r"意見|コメント|本文|内容|発言|自由記|回答|感想|要望"
)


@lru_cache(maxsize=4096)
def fold(name: str) -> str:
    return re.sub(r"[^\w#]|_", "", unicodedata.normalize("NFKC", name[:300]).casefold())


NAMES = {
    field: [fold(name) for name in names.split()] for field, names in (_NAMES | _WEAK_NAMES).items()
}
KNOWN = frozenset(name for field in _NAMES for name in NAMES[field])


def hints_at_text(name: str) -> bool:
    return bool(_TEXT_HINT.search(fold(name)))


@lru_cache(maxsize=4096)
def plain(text: str) -> str:
    """Words in small letters without accents, and a space for all that is between them."""
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text[:500].casefold()))
    return re.sub(r"[\W_]+", " ", unicodedata.normalize("NFC", bare)).strip()
