"""Would the checks and cases notice a slip in the rules?"""
