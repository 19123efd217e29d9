title: "spacy-argthread"
description: >
  Train, evaluate and package pipelines that turn threads into argument graphs.
  docs/training.md walks through it.

vars:
  # A folder with local copies of the corpora: --vars.corpora FOLDER. The default is the download
  # address of cmv-modes; its "#" makes the server ignore the file name that the asset appends.
  corpora: "https://codeload.github.com/chridey/change-my-view-modes/tar.gz/d1fe2b30#"
  # Your own gold threads, in place of cmv-modes
  threads: ""
  # The fold that "train" holds out and "evaluate" scores
  fold: 0
  config: "configs/en_sm.cfg"
  gpu: -1
  # What "evaluate" and "package" take: a folder, or a bundled pipeline such as en_sm
  model: "training/model-last"
  # The wheel is named after the language and this
  name: "argthread_sm"
  # The pipeline that "finetune" starts from
  base: "en_sm"
  # Another conversion of the same folds, for "crossvalidate" and "rebuild" to score on
  gold: ""
  # Training options of "experiments". "" gives the paper's own settings, from configs/pcpa.cfg.
  experiment_settings: "--embed-width 64 --width 64 --pointer-width 32 --dropout 0.8 --learn-rate 0.01 --epochs 100 --eval-every 4"

directories: ["assets", "metrics", "training"]

# Those marked extra are for "rebuild", "levers" and "experiments": spacy project assets --extra
assets:
  - dest: "assets/cmv-modes.tar"
    url: "${vars.corpora}/cmv-modes.tar.xz"
    description: "Labelled Reddit threads (Hidey et al. 2017, Chakrabarty et al. 2019)"
  - dest: "assets/cdcp/CDCP_joint_train.json"
    url: "https://raw.githubusercontent.com/mohammadoumar/AMwithLLMs/395d7634/cdcp/datasets/CDCP_joint_train.json"
    description: "Public comments with support links (Park and Cardie 2018)"
    extra: true
  - dest: "assets/cmv-chains.tar"
    url: "https://raw.githubusercontent.com/UKPLab/naacl2018-before-name-calling-habernal-et-al/cf5df197/experiments/sampled-threads-ah-delta-context3.tar.bz2"
    description: "Unlabelled Reddit reply chains (Habernal et al. 2018)"
    extra: true
  - dest: "assets/subreddit-agreement.tar"
    url: "https://codeload.github.com/YuanyuanLei69/SubReddit_agreement_dataset/tar.gz/692fbddc"
    description: "Quote and response pairs from Reddit (Lei and Huang 2022)"
    extra: true
  - dest: "assets/arguebase.tar"
    url: "https://codeload.github.com/recap-utr/arguebase-public/tar.gz/807123a3"
    description: "Quote and response pairs from forums (Walker et al. 2012)"
    extra: true
  - dest: "assets/microtexts.tar"
    url: "https://codeload.github.com/peldszus/arg-microtexts/tar.gz/6707c133"
    description: "Short arguments (Peldszus and Stede 2015), for the experiments only"
    extra: true

workflows:
  train: ["prepare", "fit"]
  all: ["prepare", "fit", "evaluate", "package"]
  crossvalidate: ["prepare", "fit-folds"]
  experiments: ["prepare", "experiments-train", "experiments-report"]

commands:
  - name: "prepare"
    help: "Convert cmv-modes, or read your own threads, and hold one fold out"
    script:
      - 'python -m spacy_argthread.training prepare "--threads=${vars.threads}" "--corpora=${vars.corpora}" --fold ${vars.fold}'

  - name: "fit"
    help: "Train the config into training/model-last"
    script:
      - 'python -m spacy train "${vars.config}" --output training --paths.train corpus/data/train.jsonl --paths.dev corpus/data/dev.jsonl --gpu-id ${vars.gpu}'
    deps: ["corpus/data/train.jsonl", "corpus/data/dev.jsonl"]

  - name: "evaluate"
    help: "Score the model on the held-out fold"
    script:
      - 'python -m spacy_argthread evaluate corpus/data/dev.jsonl --model "${vars.model}" --output metrics/evaluate.json'
    deps: ["corpus/data/dev.jsonl"]

  - name: "package"
    help: "Build the model's wheel, and this library's, in packages/"
    script:
      - 'python -m spacy_argthread.training package "${vars.model}" "${vars.name}"'

  - name: "finetune"
    help: "Go on training a shipped pipeline on your gold threads or corrected sheet"
    script:
      - 'python -m spacy_argthread.training finetune "${vars.base}" "${vars.threads}" training/finetuned'

  - name: "fit-folds"
    help: "Train the config without each fold, and score the pooled predictions"
    script:
      - 'python -m spacy_argthread.training crossvalidate "${vars.config}" "--gold=${vars.gold}"'
    deps: ["corpus/data/all.jsonl"]

  - name: "rebuild"
    help: "Cross-validate and retrain en_trf and en_sm, and replace them in the package"
    script:
      - 'python -m spacy_argthread.training rebuild "--corpora=${vars.corpora}" "--gold=${vars.gold}"'

  - name: "levers"
    help: "Measure what each step of the en_trf recipe adds"
    script:
      - 'python -m spacy_argthread.training levers "--corpora=${vars.corpora}"'

  - name: "experiments-train"
    help: "Train the paper's models and baselines on each fold; goes on where it stopped"
    script:
      - 'python -m spacy_argthread.baselines train corpus/data/all.jsonl --output metrics/experiments "--corpora=${vars.corpora}" ${vars.experiment_settings}'
    deps: ["corpus/data/all.jsonl", "configs/pcpa.cfg"]

  - name: "experiments-report"
    help: "Write the tables and the figure to metrics/experiments"
    script:
      - 'python -m spacy_argthread.baselines report corpus/data/all.jsonl --output metrics/experiments "--corpora=${vars.corpora}" --extra en_sm=metrics/en_sm.jsonl --extra en_trf=metrics/en_trf.jsonl'
    deps: ["corpus/data/all.jsonl"]
