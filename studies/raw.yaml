# Five public collections, as their archives come. Put the files in a folder named `data`, or a
# link to yours, in the folder that you run from.

results: results-raw

collections:
  - name: 20news
    path: data/20news-18828.tar.gz
    language: english
    stop_words: builtin
  - name: bbc
    path: data/bbc.zip
    language: english
    stop_words: builtin
  - name: ohsumed
    path: data/ohsumed-all-docs.tar.gz
    language: english
    stop_words: builtin
  - name: reuters
    path: data/reuters21578.tar.gz
    classes: [acq, crude, earn, grain, interest, money-fx, ship, trade]
    language: english
    stop_words: builtin
  - name: vis
    path: data/vispubdata-1990-2015.csv
    text: [Paper Title, Abstract]
    label: Conference
    id: Paper DOI
    authors: Deduped author names
    references: References
    year: Year
