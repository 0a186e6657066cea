vars: ${{ dict(a=1) }}  # error: cannot be an expression
cases: [{id: one, what: It is done., why: It matters., how: [Do it.], oracle: [It is done.]}]
